package io.workerpool;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;

/** Makes a test's pools and threads. Every test ends by checking that its pools terminate and their counts add up. */
abstract class PoolFixture {

    /** The limit on whatever should happen. Only a failing test waits this long. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    /** A limit that is meant to pass. */
    static final Duration BRIEFLY = Duration.ofMillis(50);

    /** A limit that is never reached. */
    static final Duration FOREVER = Duration.ofDays(1);

    static final Task NOTHING = () -> {};

    private static final AtomicInteger NAMES = new AtomicInteger();

    private final Queue<Pool> pools = new ConcurrentLinkedQueue<>();
    private final Queue<Gate> gates = new ConcurrentLinkedQueue<>();

    @AfterEach
    final void stopPools() throws InterruptedException {
        pools.forEach(Pool::shutdownNow);
        gates.forEach(Gate::open);
        for (Pool pool : pools) {
            assertEndsCleanly(pool);
        }
    }

    final Pool pool(int capacity, int queueCapacity) {
        return pool(capacity, queueCapacity, builder -> builder);
    }

    final Pool pool(int capacity, int queueCapacity, UnaryOperator<PoolBuilder> settings) {
        Logs.capture();
        PoolBuilder builder = Pool.builder("test" + NAMES.incrementAndGet());
        Pool pool = settings.apply(builder.capacity(capacity).queueCapacity(queueCapacity))
                .build();
        pools.add(pool);
        return pool;
    }

    final Gate gate() {
        Gate gate = new Gate();
        gates.add(gate);
        return gate;
    }

    /** Makes every worker wait at the returned gate. */
    final Gate occupy(Pool pool) {
        Gate gate = gate();
        for (int worker = 0; worker < pool.capacity(); worker++) {
            pool.addTask(gate::passUnlessInterrupted);
        }
        gate.awaitArrivals(pool.capacity());
        return gate;
    }

    /** Occupies the workers and fills the queue. */
    final Gate fill(Pool pool) {
        Gate gate = occupy(pool);
        fillQueue(pool);
        return gate;
    }

    static void fillQueue(Pool pool) {
        for (int slot = 0; slot < pool.queueCapacity(); slot++) {
            pool.addTask(NOTHING);
        }
    }

    static Caller<Void> waitingSubmitter(Pool pool) {
        return waitingSubmitter(pool, () -> {
            pool.addTask(NOTHING);
            return null;
        });
    }

    /** Starts a thread that submits to a full pool, and returns once it waits for room. */
    static <T> Caller<T> waitingSubmitter(Pool pool, Callable<T> submission) {
        int before = pool.stats().waitingSubmitters();
        Caller<T> caller = Caller.start(submission);
        eventually(() -> pool.stats().waitingSubmitters() > before);
        return caller;
    }

    /** Runs {@code body} on that many threads, released together, and waits for them all. */
    static void together(int threads, Task body) throws Exception {
        CyclicBarrier start = new CyclicBarrier(threads);
        List<Caller<Void>> callers = IntStream.range(0, threads)
                .mapToObj(index -> Caller.startTask(() -> {
                    start.await();
                    body.run();
                }))
                .toList();
        for (Caller<Void> caller : callers) {
            caller.get();
        }
    }

    static void eventually(Callable<Boolean> condition) {
        Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(PATIENCE)
                .until(condition);
    }

    static <T> T resultOf(Future<T> future) throws Exception {
        return future.get(PATIENCE.toNanos(), NANOSECONDS);
    }

    static Throwable failureOf(Future<?> future) {
        ExecutionException failed = catchThrowableOfType(ExecutionException.class, () -> resultOf(future));
        assertThat(failed).as("the future's failure").isNotNull();
        return failed.getCause();
    }

    static <T> Callable<T> throwing(Exception failure) {
        return () -> {
            throw failure;
        };
    }

    static PoolStats statsOnceIdle(Pool pool) throws InterruptedException {
        assertThat(pool.awaitIdle(PATIENCE)).as("%s falls idle", pool).isTrue();
        return pool.stats();
    }

    /** Waits for a closed pool to terminate, and checks that nothing is left and that the counts add up. */
    static void assertEndsCleanly(Pool pool) throws InterruptedException {
        assertThat(pool.awaitTermination(PATIENCE.toNanos(), NANOSECONDS))
                .as("%s terminates", pool)
                .isTrue();
        PoolStats stats = pool.stats();
        assertThat(stats.succeeded() + stats.failed() + stats.timedOut() + stats.cancelled())
                .as("outcomes in %s", stats)
                .isEqualTo(stats.accepted());
        assertThat(stats.busyWorkers() + stats.queueDepth())
                .as("tasks in %s", stats)
                .isZero();
    }
}
