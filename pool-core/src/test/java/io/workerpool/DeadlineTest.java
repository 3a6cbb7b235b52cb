package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class DeadlineTest extends PoolFixture {

    /** Long enough for a body to be reached on a loaded machine. */
    private static final Duration LIMIT = Duration.ofMillis(200);

    private final Queue<Throwable> reported = new ConcurrentLinkedQueue<>();

    @Test
    void aRunTimeoutInterruptsTheTaskAndTheNextStartsClean() throws Exception {
        Pool pool = pool(1, 1, builder -> builder.runTimeout(LIMIT).queueTimeout(FOREVER));
        Gate gate = gate();
        long start = System.nanoTime();
        CompletableFuture<?> slow = pool.submit(gate::pass);
        CompletableFuture<Boolean> next = pool.withRunTimeout(Duration.ZERO).submit(Thread::interrupted);
        assertThat(failureOf(slow))
                .isInstanceOf(TimeoutException.class)
                .hasMessageContainingAll("run timeout", "200ms", pool.name());
        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(LIMIT.toNanos());
        assertThat(resultOf(next)).isFalse();
        assertThat(gate.interrupts()).isEqualTo(1);
        assertThat(statsOnceIdle(pool))
                .extracting(PoolStats::timedOut, PoolStats::failed)
                .containsExactly(1L, 0L);
    }

    @Test
    void aTaskThatIgnoresItsTimeoutFailsOnTimeButKeepsItsRoomAndKey() throws Exception {
        Pool pool = pool(1, 1);
        Gate gate = gate();
        CompletableFuture<?> stubborn =
                pool.withKey("key").withRunTimeout(BRIEFLY).submitTask(gate::passIgnoringInterrupts);
        CompletableFuture<?> next = pool.withKey("key").submitTask(NOTHING);
        assertThat(failureOf(stubborn)).isInstanceOf(TimeoutException.class);
        gate.awaitInterrupts(1);
        assertThat(pool.tryAddTask(NOTHING, BRIEFLY)).isFalse();
        assertThat(next).isNotDone();
        gate.open();
        resultOf(next);
    }

    @Test
    void waitingIsNotRunning() throws Exception {
        Pool pool = pool(1, 10);
        Gate gate = occupy(pool);
        Duration limit = Duration.ofSeconds(2);
        CompletableFuture<?> waiting = pool.withRunTimeout(limit).submitTask(() -> Thread.sleep(50));
        assertThat(failureOf(pool.withQueueTimeout(limit.plus(BRIEFLY)).submitTask(NOTHING)))
                .isInstanceOf(TimeoutException.class);
        gate.open();
        resultOf(waiting);
    }

    @Test
    void eachTaskOfAWorkerGetsItsOwnLimitInFull() throws Exception {
        Pool pool = pool(1, 10);
        Gate start = occupy(pool);
        Gate never = gate();
        Duration longer = LIMIT.multipliedBy(3);
        pool.withRunTimeout(FOREVER).addTask(NOTHING);
        CompletableFuture<?> shorterThanTheLast = pool.withRunTimeout(BRIEFLY).submit(never::pass);
        pool.withRunTimeout(LIMIT).addTask(NOTHING);
        CompletableFuture<Long> before = pool.submit(System::nanoTime);
        CompletableFuture<?> longerThanTheLast = pool.withRunTimeout(longer).submit(never::pass);
        start.open();
        assertThat(failureOf(shorterThanTheLast)).isInstanceOf(TimeoutException.class);
        assertThat(failureOf(longerThanTheLast)).isInstanceOf(TimeoutException.class);
        assertThat(System.nanoTime() - resultOf(before)).isGreaterThanOrEqualTo(longer.toNanos());
    }

    @Test
    void aBlockedCallbackDelaysNoOtherTimeout() throws Exception {
        Pool pool = pool(1, 10);
        occupy(pool);
        Gate callback = gate();
        Thread tester = Thread.currentThread();
        AtomicReference<Thread> callbackThread = new AtomicReference<>(tester);
        CompletableFuture<?> blocked = CompletableFuture.completedFuture(null);
        // A callback that is added too late runs on this thread, and shows nothing.
        while (blocked.isDone()) {
            blocked = pool.withQueueTimeout(BRIEFLY).submitTask(NOTHING).handle((result, failure) -> {
                callbackThread.set(Thread.currentThread());
                return Thread.currentThread().equals(tester) || callback.passUnlessInterrupted();
            });
        }
        callback.awaitArrivals(1);
        assertThat(failureOf(pool.withQueueTimeout(BRIEFLY).submitTask(NOTHING)))
                .isInstanceOf(TimeoutException.class);
        assertThat(failureOf(pool(1, 0).withRunTimeout(BRIEFLY).submit(gate()::pass)))
                .isInstanceOf(TimeoutException.class);
        assertThat(callbackThread.get().getName()).isNotEqualTo("pool-timer");
    }

    @Test
    void aQueueTimeoutFailsTheTaskUnrunAndFreesItsRoom() throws Exception {
        Pool pool = pool(1, 1, builder -> builder.runTimeout(FOREVER).retry(Retry.attempts(3)));
        Gate gate = occupy(pool);
        AtomicInteger runs = new AtomicInteger();
        long start = System.nanoTime();
        assertThat(failureOf(pool.withQueueTimeout(BRIEFLY).submit(runs::incrementAndGet)))
                .isInstanceOf(TimeoutException.class)
                .hasMessageContainingAll("queue timeout", "50ms", pool.name());
        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(BRIEFLY.toNanos());
        assertThat(pool.tryAddTask(NOTHING)).isTrue();
        gate.open();
        assertThat(statsOnceIdle(pool))
                .extracting(PoolStats::timedOut, PoolStats::retried)
                .containsExactly(1L, 0L);
        assertThat(runs).hasValue(0);
    }

    @Test
    void aQueueTimeoutCoversTheFirstStartOnly() throws Exception {
        Pool pool = pool(1, 1);
        Duration delay = LIMIT.multipliedBy(2);
        Submitter view =
                pool.withQueueTimeout(LIMIT).withRetry(Retry.attempts(2).withBackoff(delay, delay));
        AtomicInteger runs = new AtomicInteger();
        Throwable failure;
        do {
            failure = failureOf(view.submit(() -> {
                throw new IOException("attempt " + runs.incrementAndGet());
            }));
            // On a loaded machine, even the first start can be late.
        } while (runs.get() == 0);
        assertThat(failure).hasMessage("attempt 2");
    }

    @Test
    void executeIsExemptFromTheQueueTimeout() throws Exception {
        Pool pool = pool(1, 2);
        Gate gate = occupy(pool);
        Submitter view = pool.withQueueTimeout(BRIEFLY);
        CompletableFuture<String> executed = CompletableFuture.supplyAsync(() -> "ran", view);
        assertThat(failureOf(view.submitTask(NOTHING))).isInstanceOf(TimeoutException.class);
        gate.open();
        assertThat(resultOf(executed)).isEqualTo("ran");
    }

    @Test
    void theTimeoutOfATaskWithNoFutureIsReportedOnce() throws Exception {
        Pool pool = pool(1, 2, builder -> builder.onFailure(reported::add));
        Gate gate = occupy(pool);
        pool.withQueueTimeout(BRIEFLY).addTask(NOTHING);
        eventually(() -> !reported.isEmpty());
        pool.withRunTimeout(BRIEFLY).addTask(gate()::pass);
        pool.withRunTimeout(BRIEFLY).execute(gate()::passUnlessInterrupted);
        gate.open();
        assertThat(statsOnceIdle(pool).timedOut()).isEqualTo(3);
        assertThat(reported).hasSize(3).hasOnlyElementsOfType(TimeoutException.class);
    }

    @Test
    void aTimeoutThatRacesTheEndOfATaskNeverInterruptsTheNext() throws Exception {
        Pool pool = pool(1, 10, builder -> builder.onFailure(reported::add));
        AtomicInteger interrupted = new AtomicInteger();
        for (int round = 0; round < 2000; round++) {
            pool.withRunTimeout(Duration.ofNanos(1 + 100L * round)).addTask(DeadlineTest::workBriefly);
            pool.addTask(() -> {
                workBriefly();
                interrupted.addAndGet(Thread.interrupted() ? 1 : 0);
            });
        }
        assertThat(statsOnceIdle(pool).timedOut()).isEqualTo(reported.size());
        assertThat(interrupted).hasValue(0);
    }

    @Test
    void aHugeLimitIsNeverReached() throws Exception {
        Duration huge = Duration.ofSeconds(Long.MAX_VALUE);
        resultOf(pool(1, 1).withQueueTimeout(huge).withRunTimeout(huge).submitTask(() -> Thread.sleep(50)));
    }

    @Test
    void aNegativeLimitIsRefused() {
        Duration negative = Duration.ofMillis(-1);
        Pool pool = pool(1, 1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.withQueueTimeout(negative))
                .withMessageContaining("queueTimeout");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.withRunTimeout(negative))
                .withMessageContaining("runTimeout");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Pool.builder("bad").queueTimeout(negative))
                .withMessageContaining("queueTimeout");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Pool.builder("bad").runTimeout(negative))
                .withMessageContaining("runTimeout");
    }

    private static void workBriefly() {
        long start = System.nanoTime();
        while (System.nanoTime() - start < 100_000) {
            Thread.onSpinWait();
        }
    }

    @Test
    void aRunTimeoutStillInterruptsATaskThatWasCancelledWithoutAnInterrupt() throws Exception {
        Pool pool = pool(1, 1);
        Gate gate = gate();
        CompletableFuture<CompletableFuture<?>> own = new CompletableFuture<>();

        own.complete(pool.withRunTimeout(Duration.ofMillis(500)).submit(() -> {
            own.join().cancel(false);
            return gate.pass();
        }));

        gate.awaitInterrupts(1);
    }

    @Test
    void aPoolIsNotIdleWhileAQueueTimeoutIsBeingReported() throws Exception {
        Gate handler = gate();
        Pool pool = pool(1, 1, builder -> builder.onFailure(failure -> handler.passIgnoringInterrupts()));
        Gate worker = occupy(pool);
        pool.withQueueTimeout(BRIEFLY).addTask(NOTHING);
        handler.awaitArrivals(1);
        worker.open();
        eventually(() -> pool.stats().busyWorkers() == 0);

        assertThat(pool.awaitIdle(BRIEFLY)).isFalse();

        handler.open();
        assertThat(statsOnceIdle(pool).timedOut()).isEqualTo(1);
    }
}
