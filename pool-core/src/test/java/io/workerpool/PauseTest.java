package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PauseTest extends PoolFixture {

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void aPausedPoolAcceptsExactlyItsBoundAndStartsNothing(int minWorkers) throws Exception {
        Pool pool = pool(3, 2, builder -> builder.minWorkers(minWorkers).submitTimeout(Duration.ZERO));
        Gate gate = gate();

        pool.pause();

        for (int task = 0; task < 5; task++) {
            pool.addTask(gate::passUnlessInterrupted);
        }
        assertThatThrownBy(() -> pool.addTask(NOTHING))
                .isInstanceOf(PoolFullException.class)
                .hasMessageContaining("paused");
        assertThat(pool.awaitIdle(BRIEFLY)).isFalse();
        assertThat(pool.isPaused()).isTrue();
        assertThat(gate.arrivals()).isZero();
        assertThat(pool.queueDepth()).isEqualTo(5);
        assertThat(pool.runningWorkers()).isEqualTo(minWorkers);

        pool.resume();

        assertThat(pool.isPaused()).isFalse();
        gate.awaitArrivals(3);
        assertThat(pool.queueDepth()).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource(Priority.class)
    void aSpinningWorkerTakesNoTaskThatIsAddedAfterThePause(Priority priority) throws Exception {
        Pool pool = pool(1, 4);
        for (int round = 0; round < 1000; round++) {
            AtomicBoolean paused = new AtomicBoolean(true);
            // The worker spins after this one.
            resultOf(pool.submitTask(NOTHING));
            pool.pause();
            CompletableFuture<Boolean> startedInPause =
                    pool.withPriority(priority).submit(paused::get);
            LockSupport.parkNanos(20_000);
            paused.set(false);
            pool.resume();

            assertThat(resultOf(startedInPause)).isFalse();
        }
    }

    @Test
    void runningTasksEndAndIdleWorkersRetireWhileTheRestWait() throws Exception {
        Pool pool = pool(2, 2, builder -> builder.idleTimeout(Duration.ofMillis(1)));
        Gate gate = fill(pool);

        pool.pause();
        gate.open();

        eventually(() -> pool.runningWorkers() == 0);
        assertThat(pool.stats().succeeded()).isEqualTo(2);
        assertThat(gate.interrupts()).isZero();
        pool.resume();
        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(4);
    }

    @Test
    void resizingEndsNoPause() throws Exception {
        Pool pool = pool(1, 0);
        Gate gate = gate();
        pool.pause();
        pool.addTask(gate::passUnlessInterrupted);
        Caller<Boolean> submitter = waitingSubmitter(pool, () -> pool.tryAddTask(gate::passUnlessInterrupted, FOREVER));

        pool.resize(2, 0);

        resultOf(submitter);
        assertThat(pool.awaitIdle(BRIEFLY)).isFalse();
        assertThat(gate.arrivals()).isZero();
        pool.resume();
        gate.awaitArrivals(2);
    }

    @Test
    void retriesKeysAndTheRateLimitWaitForTheResume() throws Exception {
        Pool pool = pool(2, 2, builder -> builder.rateLimit(1, Duration.ofMillis(5)));
        AtomicInteger starts = new AtomicInteger();
        Duration delay = Duration.ofMillis(1);
        Submitter keyed = pool.withKey("k").withRetry(Retry.attempts(2).withBackoff(delay, delay));
        keyed.addTask(() -> {
            if (starts.incrementAndGet() == 1) {
                pool.pause();
                throw new IllegalStateException("first attempt");
            }
        });
        CompletableFuture<Integer> successor = keyed.submit(starts::incrementAndGet);

        eventually(() -> pool.stats().retried() == 1);
        assertThat(pool.awaitIdle(BRIEFLY)).isFalse();
        assertThat(starts).hasValue(1);

        pool.resume();
        assertThat(resultOf(successor)).isEqualTo(3);
    }

    @Test
    void queueTimeoutsAndCancellationsFreeRoomDuringAPause() {
        Pool pool = pool(1, 0);
        pool.pause();

        assertThat(failureOf(pool.withQueueTimeout(BRIEFLY).submitTask(NOTHING)))
                .isInstanceOf(TimeoutException.class);
        assertThat(pool.submitTask(NOTHING).cancel(false)).isTrue();
        assertThat(pool.tryAddTask(NOTHING)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"shutdown", "close", "grace"})
    void anOrderlyCloseRunsWhatAPausedPoolHolds(String way) throws Exception {
        Pool pool = pool(2, 2);
        pool.pause();
        for (int task = 0; task < 2; task++) {
            pool.addTask(pool::pause);
            pool.withKey("k").addTask(pool::pause);
        }

        switch (way) {
            case "shutdown" -> pool.shutdown();
            case "close" -> resultOf(Caller.startTask(pool::close));
            default -> assertThat(pool.close(PATIENCE)).isTrue();
        }

        assertEndsCleanly(pool);
        assertThat(pool.stats().succeeded()).isEqualTo(4);
        assertThat(pool.isPaused()).isFalse();
    }

    @Test
    void aStopHandsBackAllThatAPausedPoolHolds() throws Exception {
        Pool pool = pool(2, 2, builder -> builder.minWorkers(2));
        List<Runnable> tasks = List.of(() -> {}, () -> {}, () -> {});
        pool.pause();
        tasks.forEach(pool.withKey("k")::execute);

        assertThat(pool.shutdownNow()).isEqualTo(tasks);

        assertEndsCleanly(pool);
        assertThat(pool.stats().cancelled()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void givingWayOverridesNoPauseAndGoesOnAfterIt(int queueCapacity) throws Exception {
        Pool pool = pool(1, queueCapacity);
        AtomicBoolean childRan = new AtomicBoolean();
        CompletableFuture<Void> parent = pool.submitTask(() -> {
            pool.pause();
            pool.submitTask(() -> childRan.set(true)).get();
        });

        eventually(() -> pool.stats().waitingSubmitters() + pool.queueDepth() == 1 && pool.isPaused());
        assertThat(pool.awaitIdle(BRIEFLY)).isFalse();
        assertThat(pool.stats().gaveWay()).isZero();
        assertThat(childRan).isFalse();

        pool.resume();
        resultOf(parent);
        assertThat(childRan).isTrue();
    }

    @Test
    void aSpareThatFindsThePoolPausedUsesUpNoStartOfTheRateLimit() throws Exception {
        Gate spares = gate();
        AtomicInteger threads = new AtomicInteger();
        AtomicInteger ended = new AtomicInteger();
        Pool pool = pool(
                1,
                1,
                builder -> builder.rateLimit(2, FOREVER).threadFactory(body -> {
                    boolean spare = threads.incrementAndGet() > 1;
                    return new Thread(() -> {
                        if (spare) {
                            spares.passIgnoringInterrupts();
                        }
                        body.run();
                        ended.incrementAndGet();
                    });
                }));
        CompletableFuture<Integer> parent =
                pool.submit(() -> pool.submit(() -> 7).get());
        spares.awaitArrivals(1);

        pool.pause();
        spares.open();
        eventually(() -> ended.get() == 1);
        assertThat(parent).isNotDone();
        pool.resume();

        assertThat(resultOf(parent)).isEqualTo(7);
    }
}
