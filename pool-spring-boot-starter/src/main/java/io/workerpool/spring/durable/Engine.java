package io.workerpool.spring.durable;

import com.github.kagkarlsson.scheduler.PollingStrategyConfig;
import com.github.kagkarlsson.scheduler.Resolvable;
import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.SystemClock;
import com.github.kagkarlsson.scheduler.TaskResolver;
import com.github.kagkarlsson.scheduler.Waiter;
import com.github.kagkarlsson.scheduler.event.SchedulerListeners;
import com.github.kagkarlsson.scheduler.jdbc.JdbcTaskRepository;
import com.github.kagkarlsson.scheduler.logging.LogLevel;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.Execution;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.support.ExecutorServiceAdapter;

/**
 * db-scheduler, which polls, claims, keeps heartbeats and finds dead rows. Its builder fixes how many rows it claims,
 * so this uses the constructor for subclasses, and lets the {@link Client} say that round by round.
 */
final class Engine extends Scheduler {

    /** With a heartbeat of 5 s, a row is dead after 30 s, and is found within 10 s more. */
    private static final int MISSED_HEARTBEATS = 6;

    private static final Duration NEVER = ChronoUnit.MILLENNIA.getDuration();

    /** The parts of the work that depend on pools. */
    interface Client {

        /** Claims rows through {@link Rows}. Each then comes to {@link #submit}, in order and on the same thread. */
        List<Execution> claim();

        /** Has the next claimed row's execution run, exactly once. It calls {@link #invoke}. */
        void submit(Runnable execution);

        void invoke(Execution row);

        boolean knows(String name);

        void revive(Execution row);
    }

    final Rows rows;

    private Engine(Rows rows, DurableSettings settings, ExecutorService claimer, ScheduledExecutorService housekeeper) {
        super(
                new SystemClock(),
                rows,
                rows,
                rows.resolver,
                Integer.MAX_VALUE,
                new ExecutorServiceAdapter(rows.client::submit) {
                    // The pools are closed by their owner, before this stops.
                    @Override
                    public void shutdown() {}

                    @Override
                    public boolean awaitTermination(long timeout, TimeUnit unit) {
                        return true;
                    }
                },
                rows.instance,
                new Waiter(settings.pollInterval()),
                settings.heartbeat(),
                MISSED_HEARTBEATS,
                List.of(),
                List.of(),
                PollingStrategyConfig.DEFAULT_SELECT_FOR_UPDATE,
                NEVER,
                Duration.ZERO,
                LogLevel.WARN,
                true,
                List.of(),
                claimer,
                housekeeper);
        this.rows = rows;
    }

    static Engine of(
            Client client,
            Database database,
            DurableSettings settings,
            ExecutorService claimer,
            ScheduledExecutorService housekeeper) {
        // The JVM's name is its process id and its host.
        SchedulerName instance =
                new SchedulerName.Fixed(ManagementFactory.getRuntimeMXBean().getName());
        return new Engine(new Rows(client, database, new OneTask(client), instance), settings, claimer, housekeeper);
    }

    /** The table, as db-scheduler sees it. */
    static final class Rows extends JdbcTaskRepository {

        private final Client client;
        private final TaskResolver resolver;
        private final SchedulerName instance;

        private Rows(Client client, Database database, TaskResolver resolver, SchedulerName instance) {
            super(
                    database.dataSource,
                    true,
                    database,
                    CallTable.NAME,
                    resolver,
                    instance,
                    new Bytes(),
                    false,
                    new SystemClock());
            this.client = client;
            this.resolver = resolver;
            this.instance = instance;
        }

        @Override
        public List<Execution> lockAndGetDue(Instant now, int limit) {
            return client.claim();
        }

        /** {@link Line} claims in a way that the database has. */
        @Override
        public void verifySupportsLockAndFetch() {}

        @Override
        public List<Execution> getDeadExecutions(Instant olderThan) {
            return super.getDeadExecutions(olderThan).stream()
                    .filter(row -> client.knows(row.getTaskName()))
                    .toList();
        }
    }

    /** Has one task for every name. db-scheduler in time deletes the rows of a name for which it has none. */
    private static final class OneTask extends TaskResolver {

        private final com.github.kagkarlsson.scheduler.task.Task<byte[]> task;

        OneTask(Client client) {
            super(SchedulerListeners.NOOP, new SystemClock(), List.of());
            task = Tasks.custom("durable", byte[].class)
                    .onDeadExecution((dead, operations) -> client.revive(dead.getExecution()))
                    .execute((instance, context) -> {
                        client.invoke(context.getExecution());
                        // The claiming thread writes the outcome, where no interrupt can get in its way.
                        return (complete, operations) -> {};
                    });
        }

        @Override
        @SuppressWarnings("rawtypes") // As in db-scheduler.
        public Optional<com.github.kagkarlsson.scheduler.task.Task> resolve(Resolvable row, boolean remember) {
            return Optional.of(task);
        }
    }

    /** Leaves the payload to {@link Payloads}. */
    private static final class Bytes implements Serializer {

        @Override
        public byte[] serialize(Object data) {
            return (byte[]) data;
        }

        @Override
        public <T> T deserialize(Class<T> type, byte @Nullable [] data) {
            return type.cast(data == null ? new byte[0] : data);
        }
    }
}
