package io.workerpool.spring.context;

import static java.util.Objects.requireNonNull;

import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.workerpool.Pool;
import io.workerpool.spring.contract.CallTracer;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Gives each attempt at an annotated call a span. It starts and ends on the worker, so no refusal, timeout or cancel
 * can leave one open. Its parent is whatever span the task's context has brought along.
 */
final class CallSpans implements CallTracer {

    // Volatile: the write in traceWith(), at start-up, pairs with the callers' read in startWaiting().
    private volatile @Nullable Tracer tracer;

    void traceWith(Tracer tracer) {
        this.tracer = tracer;
    }

    @Override
    public @Nullable Trace startWaiting(Pool pool, String method, int firstAttempt) {
        Tracer current = tracer;
        return current == null ? null : new Attempts(current, pool.name(), method, firstAttempt);
    }

    private static final class Attempts implements Trace {

        private final Tracer tracer;
        private final String pool;
        private final String method;
        private final long submitted = System.nanoTime();

        // The pool orders the attempts, so these need no lock.
        private int count;
        private @Nullable Span first;

        Attempts(Tracer tracer, String pool, String method, int firstAttempt) {
            this.count = firstAttempt - 1;
            this.tracer = tracer;
            this.pool = pool;
            this.method = method;
        }

        @Override
        public <T> @Nullable T attempt(Callable<@Nullable T> body) throws Exception {
            Span span = startSpan();
            try (var unused = tracer.withSpan(span)) {
                T result = body.call();
                if (result instanceof CompletionStage<?> stage) {
                    noteFailure(stage.toCompletableFuture(), span);
                }
                return result;
            } catch (Throwable failure) {
                span.error(failure);
                throw failure;
            } finally {
                span.end();
            }
        }

        private Span startSpan() {
            // With no caller's span, retries hang from the first attempt, so that one call stays one trace.
            Span span = first != null && tracer.currentSpan() == null
                    ? requireNonNull(tracer.nextSpan(first))
                    : tracer.nextSpan();
            span.name(method).tag("pool.name", pool).tag("pool.method", method).tag("pool.attempt", ++count);
            if (first == null) {
                first = span;
                span.tag("pool.wait.ms", TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - submitted) / 1000.0);
            }
            return span.start();
        }

        /** A returned future that has already failed counts as a throw. */
        private static void noteFailure(CompletableFuture<?> returned, Span span) {
            if (returned.isCompletedExceptionally()) {
                Throwable failure = returned.handle((value, thrown) -> thrown).join();
                Throwable cause = failure.getCause();
                span.error(failure instanceof CompletionException && cause != null ? cause : failure);
            }
        }
    }
}
