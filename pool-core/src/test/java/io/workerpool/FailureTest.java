package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FailureTest extends PoolFixture {

    static Stream<Throwable> failures() {
        return Stream.of(
                new IOException(),
                new InterruptedException(),
                new StackOverflowError(),
                new OutOfMemoryError("thrown by a test"),
                new CancellationException(),
                new CompletionException(new IOException()));
    }

    private static void raise(Throwable failure) throws Exception {
        if (failure instanceof Error error) {
            throw error;
        }
        throw (Exception) failure;
    }

    @Test
    void everyFailureIsCountedAndThoseWithNoFutureAreLoggedOnce() throws Exception {
        Pool pool = pool(1, 5);
        RuntimeException executed = new IllegalStateException();
        Exception added = new IOException();
        Exception submitted = new IOException();

        pool.execute(() -> {
            throw executed;
        });
        pool.addTask(() -> raise(added));

        assertThat(failureOf(pool.submit(throwing(submitted)))).isSameAs(submitted);
        assertThat(statsOnceIdle(pool).failed()).isEqualTo(3);
        assertThat(Logs.about(pool))
                .allMatch(entry -> entry.getLevel().equals(Level.SEVERE))
                .extracting(LogRecord::getThrown)
                .containsExactly(executed, added);
    }

    @ParameterizedTest
    @MethodSource("failures")
    void whateverATaskThrowsIsReportedAsItIsAndCostsNoWorker(Throwable failure) throws Exception {
        Queue<Throwable> handled = new ConcurrentLinkedQueue<>();
        Pool pool = pool(1, 0, builder -> builder.onFailure(handled::add));

        pool.addTask(() -> raise(failure));
        CompletableFuture<Void> future = pool.submitTask(() -> raise(failure));

        assertThat(failureOf(future)).isSameAs(failure);
        assertThat(future.isCancelled()).isFalse();
        assertThat(handled).containsExactly(failure);
        assertThat(Logs.about(pool)).isEmpty();
        assertThat(resultOf(pool.submit(Thread::currentThread)).getName()).isEqualTo(pool.name() + "-1");
    }

    @Test
    void handlerThatThrowsLosesNeitherFailureNorTheWorker() throws Exception {
        Exception failure = new IOException();
        Error handlerFailure = new AssertionError();
        Pool pool = pool(
                1,
                0,
                builder -> builder.onFailure(ignored -> {
                    throw handlerFailure;
                }));

        pool.addTask(() -> raise(failure));

        assertThat(resultOf(pool.submit(Thread::currentThread)).getName()).isEqualTo(pool.name() + "-1");
        assertThat(Logs.about(pool)).extracting(LogRecord::getThrown).containsExactly(failure, handlerFailure);
    }

    @Test
    void handlerRunsAfterTheCountAndWithoutTheTasksInterrupt() throws Exception {
        AtomicReference<Pool> pool = new AtomicReference<>();
        CompletableFuture<Boolean> clean = new CompletableFuture<>();
        pool.set(pool(
                1,
                0,
                builder -> builder.onFailure(ignored -> clean.complete(
                        !Thread.interrupted() && pool.get().stats().failed() == 1))));

        pool.get().addTask(() -> {
            Thread.currentThread().interrupt();
            throw new IOException();
        });

        assertThat(resultOf(clean)).isTrue();
    }

    @Test
    void failureThatItsFutureCanNoLongerShowGoesToTheHandler() throws Exception {
        CompletableFuture<Throwable> handled = new CompletableFuture<>();
        Pool pool = pool(1, 0, builder -> builder.onFailure(handled::complete));
        Gate gate = gate();
        Exception failure = new IOException();
        CompletableFuture<Void> future = pool.submitTask(() -> {
            gate.pass();
            throw failure;
        });
        gate.awaitArrivals(1);

        future.completeExceptionally(new TimeoutException());
        gate.open();

        assertThat(resultOf(handled)).isSameAs(failure);
    }
}
