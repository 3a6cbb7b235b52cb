package io.workerpool.spring.durable;

import static java.util.stream.Collectors.toSet;

import com.github.kagkarlsson.scheduler.CurrentlyExecuting;
import com.github.kagkarlsson.scheduler.ExecutorUtils;
import com.github.kagkarlsson.scheduler.HeartbeatConfig;
import com.github.kagkarlsson.scheduler.PollingStrategyConfig;
import com.github.kagkarlsson.scheduler.Resolvable;
import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.SchedulerState.SettableSchedulerState;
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
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * db-scheduler, which polls, claims, keeps heartbeats and finds dead rows. Its builder fixes how many rows it claims,
 * and gives a row a heartbeat only while it runs. So this uses the constructor for subclasses, and lets the {@link
 * Client} say how many rows it wants, round by round, and for how long it holds each.
 */
final class Engine extends Scheduler {

    private static final Log LOG = LogFactory.getLog("io.workerpool");

    /** With a heartbeat of 5 s, a row is dead after 30 s, and is found within 10 s more. */
    private static final int MISSED_HEARTBEATS = 6;

    private static final Duration NEVER = ChronoUnit.MILLENNIA.getDuration();
    private static final Duration BEFORE_INTERRUPT = Duration.ofSeconds(1);
    private static final Duration AFTER_INTERRUPT = Duration.ofSeconds(5);

    /** The parts of the work that depend on pools. */
    interface Client {

        /** Claims rows through {@link Rows}. Called on one thread, after each wake-up. */
        void runRound();

        /** Picks the rows that are of methods that this instance has, and that it does not hold itself. */
        List<Execution> revivable(List<Execution> silent);

        void revive(Execution row);
    }

    final Rows rows;

    private final HeartbeatConfig heartbeats;
    private final List<ExecutorService> threadsInStoppingOrder;

    private Engine(Rows rows, DurableSettings settings, ExecutorService claimer, ScheduledExecutorService housekeeper) {
        super(
                new SystemClock(),
                rows,
                rows,
                rows.resolver,
                // It is handed no rows to run, so it needs no threads for them.
                1,
                claimer,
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
        this.threadsInStoppingOrder = List.of(claimer, housekeeper);
        this.heartbeats = new HeartbeatConfig(
                settings.heartbeat(), MISSED_HEARTBEATS, settings.heartbeat().multipliedBy(MISSED_HEARTBEATS));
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
        Rows rows = new Rows(client, database, new OneTask(client), instance, settings.heartbeat());
        return new Engine(rows, settings, claimer, housekeeper);
    }

    /** Gives a claimed row a heartbeat, until it is released. */
    Lease hold(Execution row) {
        return new Lease(
                row, executor.addCurrentlyProcessing(new CurrentlyExecuting(row, new SystemClock(), heartbeats)));
    }

    void release(Lease lease) {
        executor.removeCurrentlyProcessing(lease.heartbeat());
    }

    Set<String> heldIds() {
        return getCurrentlyExecuting().stream()
                .map(held -> held.getExecution().getId())
                .collect(toSet());
    }

    /**
     * db-scheduler's own stop also announces a wait for its running tasks, of which it has none here. Only that stop
     * sets the flag that ends its loop, hence the cast.
     */
    @Override
    public void stop() {
        ((SettableSchedulerState) getSchedulerState()).setIsShuttingDown();
        triggerCheckForDueExecutions();
        for (ExecutorService threads : threadsInStoppingOrder) {
            if (!ExecutorUtils.shutdownAndAwaitTermination(threads, BEFORE_INTERRUPT, AFTER_INTERRUPT)) {
                LOG.warn("A thread of durable calls still waits for the database, and is left behind");
            }
        }
    }

    /** The table, as db-scheduler sees it. */
    static final class Rows extends JdbcTaskRepository {

        private final Client client;
        private final TaskResolver resolver;
        private final SchedulerName instance;
        private final Duration heartbeat;

        // Of the search for dead rows, which runs every two heartbeats, one at a time.
        private Instant lastSearch = Instant.EPOCH;
        private boolean spared;

        private Rows(
                Client client, Database database, TaskResolver resolver, SchedulerName instance, Duration heartbeat) {
            super(
                    database.dataSource,
                    true,
                    database.dialect,
                    CallTable.NAME,
                    resolver,
                    instance,
                    new Bytes(),
                    false,
                    new SystemClock());
            this.client = client;
            this.resolver = resolver;
            this.instance = instance;
            this.heartbeat = heartbeat;
        }

        @Override
        public List<Execution> lockAndGetDue(Instant now, int limit) {
            client.runRound();
            return List.of();
        }

        /** {@link Line} claims in a way that the database has. */
        @Override
        public void verifySupportsLockAndFetch() {}

        /**
         * After an outage every claimed row looks dead, since nobody could write a heartbeat. So the first search after
         * a gap finds nothing, and the living have until the next one to show themselves.
         */
        @Override
        public List<Execution> getDeadExecutions(Instant olderThan) {
            List<Execution> silent = super.getDeadExecutions(olderThan);
            Instant now = Instant.now();
            spared = !spared && now.isAfter(lastSearch.plus(heartbeat.multipliedBy(3)));
            lastSearch = now;
            return spared ? List.of() : client.revivable(silent);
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
                        throw new IllegalStateException("Durable calls run on their pools");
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
