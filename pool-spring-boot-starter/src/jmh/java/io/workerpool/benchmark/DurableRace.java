package io.workerpool.benchmark;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerBuilder;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import io.workerpool.Pool;
import io.workerpool.spring.PooledAsync;
import io.workerpool.spring.Postgres;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** Races durable calls against db-scheduler as shipped, on one PostgreSQL, with 8 threads and empty tasks. */
public final class DurableRace {

    private static final int THREADS = 8;
    private static final int DRAINED = 10_000;

    private static volatile Consumer<Long> onRun = started -> {};

    public static class Mailer {

        @PooledAsync(durable = "send")
        public void send(long number) {
            onRun.accept(System.nanoTime());
        }
    }

    private DurableRace() {}

    static void run() throws Exception {
        try (Postgres server = Postgres.create();
                ConfigurableApplicationContext context = Applications.of(true, Mailer.class)
                        .properties(
                                "spring.datasource.url=" + server.newDatabase(), "pool.defaults.capacity=" + THREADS)
                        .run()) {
            Pool pool = context.getBean(Pool.class);
            JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
            jdbc.execute("create table scheduled_tasks (like pool_calls)");
            // The key and the indexes that db-scheduler's own script has, but for that of priorities, which are off.
            jdbc.execute("alter table scheduled_tasks add primary key (task_name, task_instance)");
            jdbc.execute("create index on scheduled_tasks (execution_time)");
            jdbc.execute("create index on scheduled_tasks (last_heartbeat)");

            Samples<String> rates = new Samples<>();
            for (int round = -2; round < Samples.FORKS; round++) {
                Samples<String> kept = round < 0 ? new Samples<>() : rates;
                kept.add("ours", ours(pool, jdbc, DRAINED, 0));
                kept.add("shipped", theirs(jdbc, builder -> builder));
                kept.add("tuned", theirs(jdbc, builder -> builder.pollUsingLockAndFetch(0.5, 3)));
                if (round >= 0) {
                    kept.add("million", ours(pool, jdbc, 1_000_000, Integer.getInteger("skipped", 0)));
                }
            }
            System.out.printf(
                    Locale.ROOT,
                    "calls a second: %,.0f; db-scheduler as shipped %,.0f (%.2fx), with lock-and-fetch %,.0f (%.2fx); backlog of a million %,.0f (%.2fx)%n",
                    rates.median("ours"),
                    rates.median("shipped"),
                    rates.median("ours") / rates.median("shipped"),
                    rates.median("tuned"),
                    rates.median("ours") / rates.median("tuned"),
                    rates.median("million"),
                    rates.median("million") / rates.median("ours"));
            latency(context);
        }
    }

    /** {@code skipped} calls are run before the clock starts. */
    private static double ours(Pool pool, JdbcTemplate jdbc, int backlog, int skipped) throws InterruptedException {
        pool.pause();
        fill(jdbc, "pool_calls", backlog, "convert_to('{\"version\":1,\"arguments\":[' || n || ']}', 'UTF8')");
        double rate = drain(pool::resume, skipped);
        pool.pause();
        pool.awaitIdle(Duration.ofMinutes(1));
        jdbc.execute("truncate pool_calls");
        pool.resume();
        return rate;
    }

    private static double theirs(JdbcTemplate jdbc, UnaryOperator<SchedulerBuilder> settings)
            throws InterruptedException {
        fill(jdbc, "scheduled_tasks", DRAINED, "null");
        Scheduler scheduler = settings.apply(Scheduler.create(
                                jdbc.getDataSource(),
                                Tasks.oneTime("send").execute((instance, context) -> onRun.accept(System.nanoTime())))
                        .threads(THREADS))
                .build();
        double rate = drain(scheduler::start, 0);
        scheduler.stop();
        return rate;
    }

    private static void fill(JdbcTemplate jdbc, String table, int rows, String payload) {
        jdbc.execute("truncate " + table);
        jdbc.execute("insert into " + table + " (task_instance, task_name, task_data, execution_time, picked, version)"
                + " select lpad(n::text, 36, '0'), 'send', " + payload
                + ", now() - interval '1 hour' + n * interval '1 millisecond', false, 1 from generate_series(1, " + rows
                + ") n");
        jdbc.execute("checkpoint");
    }

    /** Returns the calls a second from the first start to the last, so that no contender's first poll counts. */
    private static double drain(Runnable start, int skipped) throws InterruptedException {
        BlockingQueue<Long> starts = new LinkedBlockingQueue<>();
        AtomicInteger count = new AtomicInteger(-skipped);
        onRun = started -> {
            int number = count.incrementAndGet();
            if (number == 1 || number == DRAINED) {
                starts.add(started);
            }
        };
        start.run();
        long first = starts.take();
        return (DRAINED - 1) * 1e9 / (starts.take() - first);
    }

    /** From just before the commit, since a call may start before its caller has heard of the commit. */
    private static void latency(ConfigurableApplicationContext context) throws InterruptedException {
        Mailer mailer = context.getBean(Mailer.class);
        TransactionTemplate transactions = context.getBean(TransactionTemplate.class);
        BlockingQueue<Long> starts = new LinkedBlockingQueue<>();
        onRun = starts::add;
        Samples<String> millis = new Samples<>();
        for (int call = 0; call < 500; call++) {
            Thread.sleep(20);
            starts.clear();
            long committing = transactions.execute(status -> {
                mailer.send(1);
                return System.nanoTime();
            });
            millis.add("start", (starts.take() - committing) / 1e6);
        }
        System.out.printf(
                Locale.ROOT,
                "commit to start: median %.1f ms, p99 %.1f ms%n",
                millis.median("start"),
                millis.percentile("start", 99));
    }
}
