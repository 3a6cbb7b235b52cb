package io.workerpool.spring.advice;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** A call of a method that returns a future. */
final class FutureCall extends Call<CompletionStage<Object>> implements Callable<@Nullable CompletionStage<Object>> {

    private final @Nullable Future<?> held;

    /** {@code held} is the future that the caller has, if the call waited for a commit. */
    FutureCall(MethodInvocation call, Route route, @Nullable Future<?> held) {
        super(call, route);
        this.held = held;
    }

    @Override
    public @Nullable CompletionStage<Object> call() throws Exception {
        // Asked on the worker, because a cancel cannot reach a task that is still waiting for room.
        return held != null && held.isDone() ? null : attempt();
    }

    @Override
    @Nullable
    CompletionStage<Object> proceed() throws Exception {
        return asStage(Handover.proceed(invocation));
    }

    @SuppressWarnings("unchecked") // The stage is only read, and its value only passed on.
    private static @Nullable CompletionStage<Object> asStage(@Nullable Object result) throws InterruptedException {
        if (result == null || result instanceof CompletionStage<?>) {
            return (CompletionStage<Object>) result;
        }
        try {
            // A plain Future has no callback, so the worker has to wait for it.
            return CompletableFuture.completedFuture(((Future<?>) result).get());
        } catch (ExecutionException failure) {
            return CompletableFuture.failedFuture(failure.getCause() != null ? failure.getCause() : failure);
        }
    }
}
