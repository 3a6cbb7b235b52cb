package io.workerpool;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkersTest extends PoolFixture {

    @Test
    void workerStartsOnlyWhenATaskNeedsOne() {
        Pool pool = pool(8, 10);
        assertThat(pool.runningWorkers()).isZero();

        Gate gate = gate();
        for (int tasks = 1; tasks <= 3; tasks++) {
            pool.addTask(gate::pass);
            gate.awaitArrivals(tasks);
            assertThat(pool.runningWorkers()).isEqualTo(tasks);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void idleWorkersRetireDownToTheMinimum(int minWorkers) throws Exception {
        Pool pool = pool(4, 0, builder -> builder.minWorkers(minWorkers).idleTimeout(Duration.ofMillis(1)));
        assertThat(pool.runningWorkers()).isEqualTo(minWorkers);

        for (int burst = 0; burst < 2; burst++) {
            occupy(pool).open();
            eventually(() -> pool.runningWorkers() == minWorkers);
        }

        assertThat(pool.awaitTermination(BRIEFLY.toNanos(), NANOSECONDS)).isFalse();
        assertThat(pool.runningWorkers()).isEqualTo(minWorkers);
    }

    @Test
    void everyIdleWorkerOfACrowdRetiresThoughOneStaysBusy() {
        Pool pool = pool(33, 0, builder -> builder.minWorkers(3).idleTimeout(BRIEFLY));
        Gate busy = gate();
        Gate crowd = gate();
        pool.addTask(busy::passUnlessInterrupted);
        for (int task = 0; task < 32; task++) {
            pool.addTask(crowd::pass);
        }
        crowd.awaitArrivals(32);

        crowd.open();

        eventually(() -> pool.runningWorkers() == 3);
    }

    @Test
    void aWorkerStartedAheadDoesNotRetireALongIdleOneOfTheMinimum() throws Exception {
        Duration idleTimeout = Duration.ofMillis(200);
        Pool pool = pool(2, 0, builder -> builder.minWorkers(1).idleTimeout(idleTimeout));
        assertThat(pool.awaitTermination(2 * idleTimeout.toNanos(), NANOSECONDS))
                .isFalse();

        long start = System.nanoTime();
        assertThat(pool.startWorker()).isTrue();

        eventually(() -> pool.runningWorkers() == 1);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(idleTimeout);
    }

    @Test
    void trickleOfTasksLetsSurplusWorkersRetire() {
        Pool pool = pool(8, 0, builder -> builder.idleTimeout(Duration.ofMillis(200)));
        occupy(pool).open();

        eventually(() -> {
            resultOf(pool.submitTask(NOTHING));
            return pool.runningWorkers() <= 2;
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2_000})
    void tasksThatMustRunTogetherAllStartAmidVeryShortOnes(int shortTasksAfter) throws Exception {
        Pool pool = pool(4, 10_000);
        for (int round = 0; round < 300; round++) {
            CountDownLatch together = new CountDownLatch(pool.capacity());
            addShortTasks(pool, 5_000);
            for (int task = 0; task < pool.capacity(); task++) {
                pool.addTask(() -> {
                    together.countDown();
                    together.await();
                });
                addShortTasks(pool, shortTasksAfter);
            }

            assertThat(together.await(PATIENCE.toNanos(), NANOSECONDS))
                    .as("round %d", round)
                    .isTrue();
        }
    }

    private static void addShortTasks(Pool pool, int count) {
        for (int task = 0; task < count; task++) {
            pool.addTask(NOTHING);
        }
    }

    @Test
    void zeroIdleTimeoutStillRunsEveryTask() throws Exception {
        Pool pool = pool(2, 2, builder -> builder.idleTimeout(Duration.ZERO));
        for (int round = 0; round < 200; round++) {
            resultOf(pool.submitTask(NOTHING));
        }
        eventually(() -> pool.runningWorkers() == 0);
    }

    @Test
    void startWorkerWarmsUpToCapacity() {
        Pool pool = pool(2, 0);

        assertThat(List.of(pool.startWorker(), pool.startWorker(), pool.startWorker()))
                .containsExactly(true, true, false);
        occupy(pool);
        assertThat(pool.runningWorkers()).isEqualTo(2);
    }

    @Test
    void closedPoolStartsNoWorker() {
        Pool pool = pool(2, 0);
        pool.shutdown();

        assertThat(pool.startWorker()).isFalse();
    }

    @Test
    void workerInheritsNothingFromTheSubmitterThatStartsIt() throws Exception {
        InheritableThreadLocal<String> user = new InheritableThreadLocal<>();
        ClassLoader buildersLoader = new ClassLoader() {};
        Pool pool = resultOf(Caller.start(() -> {
            Thread.currentThread().setContextClassLoader(buildersLoader);
            return pool(1, 1);
        }));

        Thread worker = resultOf(Caller.start(() -> {
            user.set("alice");
            lowerPriority();
            return pool.submit(Thread::currentThread).get();
        }));

        assertThat(resultOf(pool.submit(user::get))).isNull();
        assertThat(worker.getName()).isEqualTo(pool.name() + "-1");
        assertThat(worker.isDaemon()).isTrue();
        assertThat(worker.getPriority()).isEqualTo(Thread.NORM_PRIORITY);
        assertThat(worker.getContextClassLoader()).isSameAs(buildersLoader);
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only something to inherit.
    private static void lowerPriority() {
        Thread.currentThread().setPriority(Thread.MIN_PRIORITY);
    }

    @Test
    void interruptFlagDoesNotReachTheNextTask() throws Exception {
        Pool pool = pool(1, 2);
        Gate gate = occupy(pool);
        pool.addTask(() -> Thread.currentThread().interrupt());
        CompletableFuture<Boolean> next = pool.submit(Thread::interrupted);
        gate.open();

        assertThat(resultOf(next)).isFalse();
    }

    @Test
    void threadFactoryMakesTheWorkers() throws Exception {
        Pool pool = pool(1, 0, builder -> builder.threadFactory(body -> new Thread(body, "custom")));

        assertThat(resultOf(pool.submit(Thread::currentThread)).getName()).isEqualTo("custom");
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void workersCanBeVirtualThreads() throws Exception {
        Object virtual = Thread.class.getMethod("ofVirtual").invoke(null);
        ThreadFactory factory = (ThreadFactory)
                Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(virtual);
        Pool pool = pool(1, 0, builder -> builder.threadFactory(factory));

        Thread spare =
                resultOf(pool.submit(() -> pool.submit(Thread::currentThread).join()));

        assertThat(Thread.class.getMethod("isVirtual").invoke(spare)).isEqualTo(true);
    }
}
