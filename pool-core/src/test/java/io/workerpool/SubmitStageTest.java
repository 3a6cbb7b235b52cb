package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SubmitStageTest extends PoolFixture {

    private final Pool pool = pool(1, 0);
    private final IOException failure = new IOException();

    @Test
    void workerChainsToTheStageInsteadOfWaiting() throws Exception {
        CompletableFuture<String> elsewhere = new CompletableFuture<>();
        List<CompletableFuture<String>> futures = Stream.generate(() -> pool.submitStage(() -> elsewhere))
                .limit(10)
                .toList();
        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(10);
        assertThat(futures).noneMatch(Future::isDone);

        elsewhere.complete("result");

        assertThat(futures).allSatisfy(future -> assertThat(future).isCompletedWithValue("result"));
    }

    @Test
    void finishedOrNullStageCompletesTheFuture() throws Exception {
        assertThat(resultOf(pool.submitStage(() -> CompletableFuture.completedStage(1))))
                .isEqualTo(1);
        assertThat(resultOf(pool.<String>submitStage(() -> null))).isNull();
    }

    @Test
    void stageThatHasAlreadyFailedCountsAsAThrow() {
        Error error = new AssertionError();

        assertThat(failureOf(pool.submitStage(throwing(failure)))).isSameAs(failure);
        assertThat(failureOf(pool.submitStage(() -> CompletableFuture.failedStage(failure))))
                .isSameAs(failure);
        assertThat(failureOf(pool.submitStage(() -> CompletableFuture.failedFuture(error))))
                .isSameAs(error);
        assertThat(pool.stats().failed()).isEqualTo(3);
    }

    @Test
    void laterFailureOnlyFailsTheFuture() throws Exception {
        CompletableFuture<String> elsewhere = new CompletableFuture<>();
        CompletableFuture<String> future = pool.submitStage(() -> elsewhere);
        statsOnceIdle(pool);

        elsewhere.completeExceptionally(failure);

        assertThat(failureOf(future)).isSameAs(failure);
        assertThat(future.exceptionally(wrapped -> wrapped.getCause().toString()))
                .isCompletedWithValue(failure.toString());
        assertThat(pool.stats().failed()).isZero();
    }

    @Test
    void futureCanBeCancelledWhileItWaitsForTheStage() throws Exception {
        CompletableFuture<String> future = pool.submitStage(CompletableFuture::new);
        statsOnceIdle(pool);

        assertThat(future.cancel(true)).isTrue();
        assertThat(future).isCancelled();
    }

    @Test
    void aLongChainOfReturnedFuturesCompletes() throws Exception {
        Pool pool = pool(2, 10);
        CompletableFuture<Integer> end = new CompletableFuture<>();
        CompletableFuture<Integer> first = countDown(pool, 20_000, end);
        statsOnceIdle(pool);

        end.complete(7);

        assertThat(first).isCompletedWithValue(7);
    }

    private static CompletableFuture<Integer> countDown(Pool pool, int steps, CompletableFuture<Integer> end) {
        return pool.submitStage(() -> steps == 0 ? end : countDown(pool, steps - 1, end));
    }
}
