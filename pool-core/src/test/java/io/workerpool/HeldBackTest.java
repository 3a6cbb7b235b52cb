package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** However a task is held back, it holds room, and ends as a queued task does. */
class HeldBackTest extends PoolFixture {

    enum Hold {
        KEY,
        RETRY_DELAY,
        RATE_LIMIT
    }

    private final AtomicInteger runs = new AtomicInteger();
    private final Gate keyHolder = gate();

    private Pool pool;
    private CompletableFuture<?> held;

    @ParameterizedTest
    @EnumSource
    void itHoldsRoomUntilItIsCancelled(Hold hold) throws Exception {
        holdBack(hold, FOREVER);
        assertThat(pool.queueDepth()).isEqualTo(1);
        assertThat(pool.awaitIdle(BRIEFLY)).isFalse();
        while (pool.tryAddTask(keyHolder::pass)) {}
        assertThat(pool.stats()).matches(stats -> stats.accepted() - stats.succeeded() == 2);
        Caller<Void> waiting = waitingSubmitter(pool);
        assertThat(held.cancel(false)).isTrue();
        resultOf(waiting);
        assertThat(pool.stats().cancelled()).isEqualTo(1);
        assertThat(runs).hasValue(0);
    }

    @ParameterizedTest
    @EnumSource
    void cancellingTheLastOneTerminatesAClosedPool(Hold hold) throws Exception {
        holdBack(hold, FOREVER);
        pool.shutdown();
        assertThat(pool.isTerminated()).isFalse();
        held.cancel(false);
        keyHolder.open();
        assertEndsCleanly(pool);
        assertThat(runs).hasValue(0);
    }

    @ParameterizedTest
    @EnumSource
    void itStillRunsAfterAShutdown(Hold hold) throws Exception {
        holdBack(hold, Duration.ofMillis(300));
        pool.shutdown();
        keyHolder.open();
        assertEndsCleanly(pool);
        assertThat(held).isCompleted();
        assertThat(runs).hasValue(1);
    }

    @ParameterizedTest
    @EnumSource
    void aGraceWaitsForIt(Hold hold) throws Exception {
        holdBack(hold, Duration.ofMillis(300));
        Caller<Boolean> closing = Caller.start(() -> pool.close(PATIENCE));
        eventually(pool::isShutdown);
        keyHolder.open();
        assertThat(resultOf(closing)).isTrue();
        assertThat(held).isCompleted();
    }

    @ParameterizedTest
    @EnumSource
    void theEndOfAGraceCancelsIt(Hold hold) throws Exception {
        holdBack(hold, FOREVER);
        assertThat(pool.close(BRIEFLY)).isFalse();
        assertThat(held).isCancelled();
        // A retry's last failure is logged first.
        assertThat(Logs.about(pool))
                .hasSize(hold == Hold.RETRY_DELAY ? 2 : 1)
                .last()
                .matches(entry -> entry.getMessage().contains("cancelled 1 waiting"));
    }

    @ParameterizedTest
    @EnumSource
    void shutdownNowHandsItBackOnce(Hold hold) throws Exception {
        holdBack(hold, FOREVER);
        assertThat(pool.shutdownNow()).singleElement().isSameAs(held);
        assertThat(held).isCancelled();
        assertThat(pool.shutdownNow()).isEmpty();
        assertEndsCleanly(pool);
        assertThat(runs).hasValue(0);
    }

    @ParameterizedTest
    @EnumSource(names = {"KEY", "RATE_LIMIT"})
    void aQueueTimeoutReachesIt(Hold hold) throws Exception {
        holdBack(hold, FOREVER);
        held.cancel(false);
        assertThat(failureOf(pool.withKey("key").withQueueTimeout(BRIEFLY).submitTask(NOTHING)))
                .hasMessageContaining("queue timeout");
    }

    @Test
    void aStopThatRacesKeysAndRetriesRunsOrHandsBackEachTaskExactlyOnce() throws Exception {
        for (int round = 0; round < 200; round++) {
            Pool racing =
                    pool(2, 40, builder -> builder.retry(Retry.attempts(3).withBackoff(Duration.ZERO, Duration.ZERO)));
            Queue<Object> ended = new ConcurrentLinkedQueue<>();
            List<Runnable> runnables = new ArrayList<>();
            List<CompletableFuture<?>> futures = new ArrayList<>();
            for (int task = 0; task < 20; task++) {
                int number = task;
                runnables.add(() -> ended.add(number));
                racing.withKey(task % 3).execute(runnables.get(task));
                futures.add(racing.withKey(task % 5, 2).submit(throwing(new IOException())));
            }
            List<Runnable> handedBack = racing.shutdownNow();
            assertEndsCleanly(racing);
            handedBack.stream().filter(runnables::contains).forEach(Runnable::run);
            assertThat(ended).hasSize(20).doesNotHaveDuplicates();
            assertThat(futures)
                    .allMatch(future ->
                            future.isDone() && future.isCancelled() == handedBack.contains((Runnable) future));
            assertThat(racing.stats().cancelled()).isEqualTo(handedBack.size());
        }
    }

    /** A key is held until its gate opens, and the others for about {@code time}. */
    private void holdBack(Hold hold, Duration time) throws Exception {
        pool = pool(
                hold == Hold.KEY ? 1 : 2,
                hold == Hold.KEY ? 1 : 0,
                builder -> hold == Hold.RATE_LIMIT ? builder.rateLimit(1, time) : builder);
        switch (hold) {
            case KEY -> {
                pool.withKey("key").addTask(keyHolder::passUnlessInterrupted);
                keyHolder.awaitArrivals(1);
                held = pool.withKey("key").submit(runs::incrementAndGet);
            }
            case RETRY_DELAY -> {
                AtomicBoolean failed = new AtomicBoolean();
                held = pool.withRetry(Retry.attempts(2).withBackoff(time, time)).submit(() -> {
                    if (!failed.getAndSet(true)) {
                        throw new IOException();
                    }
                    return runs.incrementAndGet();
                });
                eventually(() -> pool.stats().retried() == 1 && pool.stats().busyWorkers() == 0);
            }
            case RATE_LIMIT -> {
                resultOf(pool.submitTask(NOTHING));
                held = pool.submit(runs::incrementAndGet);
            }
        }
    }
}
