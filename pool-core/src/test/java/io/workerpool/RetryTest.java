package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RetryTest extends PoolFixture {

    private static final Retry THRICE = Retry.attempts(3).withBackoff(Duration.ZERO, Duration.ZERO);

    private final AtomicInteger attempts = new AtomicInteger();
    private final Queue<Throwable> reported = new ConcurrentLinkedQueue<>();

    @Test
    void delaysDoubleUpToTheLongestAndAreJittered() {
        Retry retry = Retry.attempts(9).withBackoff(Duration.ofSeconds(4), Duration.ofSeconds(20));
        assertThat(retry.delayAfter(1).toMillis()).isBetween(3000L, 4000L);
        assertThat(retry.delayAfter(2).toMillis()).isBetween(6000L, 8000L);
        assertThat(retry.delayAfter(3).toMillis()).isBetween(12_000L, 16_000L);
        assertThat(retry.delayAfter(Integer.MAX_VALUE).toMillis()).isBetween(15_000L, 20_000L);
        assertThat(Stream.generate(() -> retry.delayAfter(1)).limit(20).distinct())
                .hasSizeGreaterThan(1);
    }

    @Test
    void theDelaysAreWaitedOutAndTheLastFailureIsTheFutures() throws Exception {
        Pool pool =
                pool(1, 0, builder -> builder.retry(Retry.attempts(3).withBackoff(Duration.ofMillis(100), FOREVER)));
        long start = System.nanoTime();
        assertThat(failureOf(pool.submit(this::fail))).hasMessage("attempt 3");
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(75 + 150));
        assertThat(statsOnceIdle(pool))
                .extracting(PoolStats::accepted, PoolStats::retried, PoolStats::failed)
                .containsExactly(1L, 2L, 1L);
        assertThat(Logs.about(pool)).isEmpty();
    }

    @Test
    void onlyTheLastFailureIsReported() throws Exception {
        Pool pool = pool(1, 0, builder -> builder.retry(THRICE).onFailure(reported::add));
        pool.addTask(this::fail);
        statsOnceIdle(pool);
        assertThat(reported).extracting(Throwable::getMessage).containsExactly("attempt 3");
    }

    @Test
    void theKeyStaysHeldWhileTheWorkerServesOthers() throws Exception {
        Pool pool = pool(1, 10, builder -> builder.retry(THRICE));
        Queue<String> order = new ConcurrentLinkedQueue<>();
        Gate gate = occupy(pool);
        CompletableFuture<String> retried = pool.withKey("key").submit(() -> {
            order.add("attempt");
            return attempts.get() < 2 ? fail() : "done";
        });
        pool.withKey("key").addTask(() -> order.add("successor"));
        pool.addTask(() -> order.add("other"));
        gate.open();
        assertThat(resultOf(retried)).isEqualTo("done");
        statsOnceIdle(pool);
        assertThat(order).containsExactly("attempt", "other", "attempt", "attempt", "successor");
    }

    @Test
    void aViewInheritsThePoolsConditionAndDelays() {
        Pool pool = pool(
                1,
                0,
                builder -> builder.retry(Retry.attempts(1)
                        .withBackoff(Duration.ZERO, Duration.ZERO)
                        .onlyIf(failure -> !"attempt 12".equals(failure.getMessage()))));
        assertThat(failureOf(pool.withRetry(Retry.attempts(20)).submit(this::fail)))
                .hasMessage("attempt 12");
    }

    @Test
    void aConditionThatThrowsEndsTheRetriesAndIsShown() {
        RuntimeException broken = new IllegalStateException();
        Submitter view = pool(1, 0).withRetry(THRICE.onlyIf(failure -> {
            throw broken;
        }));
        assertThat(failureOf(view.submit(this::fail))).hasMessage("attempt 1").hasSuppressedException(broken);
    }

    @Test
    void errorsCancellationsInterruptsAndExecuteAreNeverRetried() throws Exception {
        Pool pool = pool(
                1, 10, builder -> builder.retry(THRICE.onlyIf(failure -> true)).onFailure(reported::add));
        pool.addTask(() -> {
            throw new AssertionError();
        });
        pool.addTask(throwing(new CancellationException())::call);
        pool.addTask(throwing(new InterruptedException())::call);
        pool.execute(() -> {
            throw new IllegalStateException();
        });
        assertThat(statsOnceIdle(pool).retried()).isZero();
        assertThat(reported).hasSize(4);
    }

    @Test
    void aTaskThatFailsBecauseItWasCancelledIsNotRetried() throws Exception {
        Pool pool = pool(1, 0, builder -> builder.retry(THRICE));
        Gate gate = gate();
        CompletableFuture<?> future = pool.submit(() -> gate.passUnlessInterrupted() ? "passed" : fail());
        gate.awaitArrivals(1);
        future.cancel(true);
        assertThat(statsOnceIdle(pool))
                .extracting(PoolStats::cancelled, PoolStats::retried)
                .containsExactly(1L, 0L);
    }

    @Test
    void aRunTimeoutIsRetriedOnceTheBodyHasReturned() throws Exception {
        Pool pool = pool(2, 0);
        Gate stubborn = gate();
        Gate never = gate();
        CompletableFuture<?> future = pool.withRetry(THRICE)
                .withRunTimeout(BRIEFLY)
                .submitTask(() -> {
                    if (attempts.incrementAndGet() == 1) {
                        stubborn.passIgnoringInterrupts();
                    } else {
                        never.pass();
                    }
                });
        stubborn.awaitInterrupts(1);
        resultOf(pool.submitTask(() -> Thread.sleep(50)));
        assertThat(attempts).hasValue(1);
        assertThat(future).isNotDone();
        stubborn.open();
        assertThat(failureOf(future)).isInstanceOf(TimeoutException.class);
        assertThat(statsOnceIdle(pool))
                .extracting(PoolStats::timedOut, PoolStats::retried)
                .containsExactly(1L, 2L);
    }

    @Test
    void noRetryIsLostToATimeoutThatRacesTheFailure() throws Exception {
        Pool pool = pool(2, 100, builder -> builder.retry(THRICE).onFailure(reported::add));
        for (int round = 0; round < 2000; round++) {
            pool.withRunTimeout(Duration.ofNanos(1 + 20L * round)).addTask(this::fail);
        }
        statsOnceIdle(pool);
        assertThat(attempts).hasValue(6000);
        assertThat(reported).hasSize(2000);
    }

    @Test
    void aStageThatHasAlreadyFailedIsRetried() throws Exception {
        CompletableFuture<String> future = pool(1, 0)
                .withRetry(THRICE)
                .submitStage(() -> attempts.incrementAndGet() < 3
                        ? CompletableFuture.<String>failedFuture(new IOException())
                        : CompletableFuture.completedFuture("done"));
        assertThat(resultOf(future)).isEqualTo("done");
    }

    @Test
    void completingTheFutureDuringADelayEndsTheTaskAndFreesItsKey() throws Exception {
        Pool pool = pool(1, 1);
        Submitter keyed = pool.withKey("k").withRetry(Retry.attempts(2).withBackoff(FOREVER, FOREVER));
        CompletableFuture<String> failing = keyed.submit(throwing(new IllegalStateException("first attempt")));
        CompletableFuture<String> successor = keyed.submit(() -> "next");
        eventually(() -> pool.stats().retried() == 1);

        assertThat(failing.complete("fallback")).isTrue();

        assertThat(resultOf(successor)).isEqualTo("next");
        assertThat(failing).isCompletedWithValue("fallback");
        assertThat(statsOnceIdle(pool))
                .extracting(PoolStats::cancelled, PoolStats::succeeded, PoolStats::failed)
                .containsExactly(1L, 1L, 0L);
    }

    @Test
    void badValuesAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> Retry.attempts(0)).withMessageContaining("attempts");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> THRICE.withBackoff(BRIEFLY.negated(), BRIEFLY))
                .withMessageContaining("delay");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> THRICE.withBackoff(FOREVER, BRIEFLY))
                .withMessageContaining("delay");
    }

    private String fail() throws IOException {
        throw new IOException("attempt " + attempts.incrementAndGet());
    }

    @Test
    void stopDuringTheDelayLogsTheLastFailure() {
        Pool pool = pool(1, 1);
        Exception failure = new IllegalStateException("down");
        CompletableFuture<Object> future =
                pool.withRetry(Retry.attempts(2).withBackoff(FOREVER, FOREVER)).submit(throwing(failure));
        eventually(() -> pool.stats().retried() == 1 && pool.stats().busyWorkers() == 0);

        pool.shutdownNow();

        assertThat(future).isCancelled();
        assertThat(Logs.onlyMessageAbout(pool)).contains("stopped before it could retry");
        assertThat(Logs.about(pool).get(0).getThrown()).isSameAs(failure);
    }
}
