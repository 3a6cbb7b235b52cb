package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each program prints a number of bytes of live heap. */
@Execution(ExecutionMode.CONCURRENT)
class HeapUseTest {

    private static final int MILLION = 1_000_000;

    @ParameterizedTest
    @CsvSource({"PT0S, 1, 8", "PT1M, 1, 112", "PT0S, 3, 112"})
    void queuedTaskCostsASlotAndAtMostOneJob(String runTimeout, String attempts, long most) throws Exception {
        assertThat(bytes(Queued.class, runTimeout, attempts)).isBetween((long) MILLION, most * MILLION);
    }

    /** An emptied table keeps its size. So does the JDK's table of threads, whose bursts are rehearsed at full size. */
    @ParameterizedTest
    @CsvSource({
        "TASKS, 10000, 1000000, 0",
        "KEYS, 10000, 1000000, 12",
        "WORKERS, 2000, 2000, 12",
        "SUBMITTERS, 2000, 2000, 12",
        "RETRIES, 5000, 50000, 12",
        "RATE_LIMITED_STARTS, 10000, 200000, 12"
    })
    void nothingButEmptyTablesIsLeftAfterABurst(String burst, String rehearsal, String size, long bytesEach)
            throws Exception {
        // An idle pool itself takes about 8,000.
        assertThat(bytes(LeftAfterBurst.class, burst, rehearsal, size))
                .isLessThan(20_000 + bytesEach * Long.parseLong(size));
    }

    private static long bytes(Class<?> program, String... arguments) throws Exception {
        ChildJvm child = ChildJvm.run(512, program, arguments);
        assertThat(child.exitCode()).isZero();
        return Long.parseLong(child.output().get(0));
    }

    static final class Heap {

        private Heap() {}

        static long live() {
            System.gc();
            return ManagementFactory.getMemoryPoolMXBeans().stream()
                    .filter(space -> space.getType() == MemoryType.HEAP)
                    .mapToLong(space -> space.getCollectionUsage().getUsed())
                    .sum();
        }
    }

    static final class Queued {

        public static void main(String[] arguments) {
            try (Pool pool = Pool.of(1, MILLION)) {
                Submitter view = pool.withRunTimeout(Duration.parse(arguments[0]))
                        .withRetry(Retry.attempts(Integer.parseInt(arguments[1])));
                pool.pause();
                Heap.live();
                long before = Heap.live();
                for (int task = 0; task < MILLION; task++) {
                    view.addTask(() -> {});
                }
                System.out.println(Heap.live() - before);
            }
        }
    }

    static final class LeftAfterBurst {

        enum Burst {
            TASKS,
            KEYS,
            WORKERS,
            SUBMITTERS,
            RETRIES,
            RATE_LIMITED_STARTS
        }

        public static void main(String[] arguments) throws Exception {
            Burst burst = Burst.valueOf(arguments[0]);
            // The rehearsal, on a pool of its own, loads the classes.
            poolAfter(burst, Integer.parseInt(arguments[1])).close();
            Heap.live();
            long before = Heap.live();
            Pool pool = poolAfter(burst, Integer.parseInt(arguments[2]));
            long after = Heap.live();
            pool.close();
            System.out.println(after - before);
        }

        private static Pool poolAfter(Burst burst, int size) throws Exception {
            PoolBuilder builder = Pool.builder("burst")
                    .capacity(burst == Burst.WORKERS ? size : 1)
                    .queueCapacity(burst == Burst.SUBMITTERS ? 0 : size)
                    .idleTimeout(Duration.ofMillis(50));
            Pool pool = (burst == Burst.RATE_LIMITED_STARTS ? builder.rateLimit(size, Duration.ofSeconds(1)) : builder)
                    .build();
            switch (burst) {
                case TASKS, RATE_LIMITED_STARTS -> queue(pool, size, false);
                case KEYS -> queue(pool, size, true);
                case WORKERS -> startWorkers(pool, size);
                case SUBMITTERS -> keepSubmittersWaiting(pool, size);
                case RETRIES -> retry(pool, size);
            }
            // The workers, the timer and the thread that keeps the JVM alive all leave an idle pool.
            await(() -> Thread.activeCount() == 1);
            if (pool.stats().succeeded() < size) {
                throw new AssertionError(pool.stats());
            }
            return pool;
        }

        private static void queue(Pool pool, int size, boolean keyed) {
            pool.pause();
            for (int task = 0; task < size; task++) {
                (keyed ? pool.withKey(task) : pool).addTask(() -> {});
            }
            pool.resume();
        }

        private static void startWorkers(Pool pool, int size) {
            CountDownLatch together = new CountDownLatch(size);
            for (int task = 0; task < size; task++) {
                pool.addTask(() -> {
                    together.countDown();
                    together.await();
                });
            }
        }

        private static void keepSubmittersWaiting(Pool pool, int size) throws InterruptedException {
            pool.pause();
            pool.addTask(() -> {});
            for (int submitter = 0; submitter < size; submitter++) {
                new Thread(() -> pool.addTask(() -> {})).start();
            }
            await(() -> pool.stats().waitingSubmitters() == size);
            pool.resume();
        }

        private static void retry(Pool pool, int size) {
            Duration delay = Duration.ofSeconds(1);
            Submitter retrying = pool.withRetry(Retry.attempts(2).withBackoff(delay, delay));
            for (int task = 0; task < size; task++) {
                AtomicBoolean tried = new AtomicBoolean();
                retrying.addTask(() -> {
                    if (!tried.getAndSet(true)) {
                        throw new IllegalStateException("first attempt");
                    }
                });
            }
        }

        /** Awaitility is not on the program's class path. The test limits the wait. */
        private static void await(BooleanSupplier condition) throws InterruptedException {
            while (!condition.getAsBoolean()) {
                Thread.sleep(10);
            }
        }
    }
}
