package io.workerpool.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.workerpool.Pool;
import io.workerpool.PoolFullException;
import io.workerpool.spring.PooledAsync;
import io.workerpool.spring.Postgres;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** Calls inside transactions on PostgreSQL: storing many in one, and waiting for room with too few connections. */
final class TransactionRace {

    private static final int REQUEST_THREADS = 50;
    private static final Duration LOAD = Duration.ofSeconds(20);

    public static class Stored {
        @PooledAsync(durable = "send")
        public void send(long number) {}
    }

    public static class Held {
        @PooledAsync(afterCommit = true)
        public void run(Runnable task) {
            task.run();
        }
    }

    private TransactionRace() {}

    static void run(List<String> parts) throws Exception {
        try (Postgres server = Postgres.create()) {
            if (parts.isEmpty() || parts.contains("store")) {
                store(server);
            }
            if (parts.isEmpty() || parts.contains("starve")) {
                starve(server);
            }
        }
    }

    /** The plain inserts write the same rows to a table with the same indexes. */
    private static void store(Postgres server) throws SQLException {
        try (ConfigurableApplicationContext context = start(server, Stored.class)) {
            context.getBean(Pool.class).pause();
            JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
            jdbc.execute("create table plain (like pool_calls including all)");
            LongConsumer plain = number -> jdbc.update(
                    "insert into plain (task_instance, task_name, task_data, execution_time, picked, version)"
                            + " values (?, 'send', ?, ?, false, 1)",
                    new UUID(0, number).toString(),
                    ("{\"version\":1,\"arguments\":[" + number + "]}").getBytes(UTF_8),
                    new Timestamp(System.currentTimeMillis()));
            for (int calls : new int[] {50_000, 2_000, 200_000}) {
                Samples<String> seconds = new Samples<>();
                for (int round = -1; round < Samples.FORKS; round++) {
                    Samples<String> kept = round < 0 ? new Samples<>() : seconds;
                    kept.add("ours", inOneTransaction(context, calls, context.getBean(Stored.class)::send));
                    kept.add("plain", inOneTransaction(context, calls, plain));
                    jdbc.execute("truncate pool_calls, plain");
                }
                System.out.printf(
                        Locale.ROOT,
                        "%,d calls in one transaction: %.3f s; plain inserts %.3f s (%.2fx the time)%n",
                        calls,
                        seconds.median("ours"),
                        seconds.median("plain"),
                        seconds.median("ours") / seconds.median("plain"));
            }
        }
    }

    private static double inOneTransaction(ConfigurableApplicationContext context, int times, LongConsumer write) {
        long start = System.nanoTime();
        context.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
            for (int number = 0; number < times; number++) {
                write.accept(number);
            }
        });
        return (System.nanoTime() - start) / 1e9;
    }

    private static void starve(Postgres server) throws Exception {
        String connections = "spring.datasource.hikari.maximum-pool-size=";
        List<String> setUps = List.of(connections + 60, connections + 10, "pool.defaults.submit-timeout=1s");
        Samples<String> rates = new Samples<>();
        for (int round = 0; round < Samples.FORKS; round++) {
            for (String setUp : setUps) {
                try (ConfigurableApplicationContext context = start(server, Held.class, setUp)) {
                    rates.add(setUp, load(context, setUp));
                }
            }
        }
        for (String setUp : setUps) {
            System.out.printf(
                    Locale.ROOT,
                    "%s: median %,.0f tasks a second (%.2fx)%n",
                    setUp,
                    rates.median(setUp),
                    rates.median(setUp) / rates.median(setUps.get(0)));
        }
    }

    /** Each request writes a row and makes a call whose task needs a connection for 5 ms. Returns tasks a second. */
    private static double load(ConfigurableApplicationContext context, String setUp) throws InterruptedException {
        JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
        TransactionTemplate transaction = context.getBean(TransactionTemplate.class);
        Held held = context.getBean(Held.class);
        jdbc.execute("create table orders (id int)");
        long start = System.nanoTime();
        AtomicLong lastEnd = new AtomicLong(start);
        AtomicLong longestStall = new AtomicLong();
        LongAdder ran = new LongAdder();
        LongAdder refused = new LongAdder();
        Runnable task = () -> {
            jdbc.execute("select pg_sleep(0.005)");
            long now = System.nanoTime();
            longestStall.accumulateAndGet(now - lastEnd.getAndSet(now), Math::max);
            ran.increment();
        };
        Runnable requests = () -> {
            while (System.nanoTime() - start < LOAD.toNanos()) {
                try {
                    transaction.executeWithoutResult(status -> {
                        jdbc.update("insert into orders values (1)");
                        held.run(task);
                    });
                } catch (PoolFullException full) {
                    refused.increment();
                }
            }
        };
        List<Thread> threads = new ArrayList<>();
        for (int number = 0; number < REQUEST_THREADS; number++) {
            threads.add(new Thread(requests));
            threads.get(number).start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        double rate = ran.sum() * 1e9 / (System.nanoTime() - start);
        context.getBean(Pool.class).awaitIdle(Duration.ofMinutes(1));
        System.out.printf(
                Locale.ROOT,
                "  %s: %,.0f tasks a second, longest stall %.2f s, %,d committed, %,d ran, %,d refused%n",
                setUp,
                rate,
                longestStall.get() / 1e9,
                jdbc.queryForObject("select count(*) from orders", Long.class),
                ran.sum(),
                refused.sum());
        return rate;
    }

    private static ConfigurableApplicationContext start(Postgres server, Class<?> bean, String... settings)
            throws SQLException {
        return Applications.of(true, bean)
                .properties("spring.datasource.url=" + server.newDatabase())
                .properties(settings)
                .run();
    }
}
