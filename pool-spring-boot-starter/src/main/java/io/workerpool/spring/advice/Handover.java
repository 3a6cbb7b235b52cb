package io.workerpool.spring.advice;

import io.workerpool.Submitter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.util.ReflectionUtils;

/** How a call becomes a task, by what its method returns. */
enum Handover {
    WITHOUT_RESULT {
        @Override
        @Nullable
        Future<?> submit(Submitter submitter, MethodInvocation call) {
            submitter.addTask(() -> proceed(call));
            return null;
        }
    },
    WITH_FUTURE {
        @Override
        Future<?> submit(Submitter submitter, MethodInvocation call) {
            // The pool's own future, not a derived one: only its cancel reaches the task.
            return submitter.submitStage(() -> asStage(proceed(call)));
        }
    };

    /** Hands the call to the pool, and returns what its caller gets. */
    abstract @Nullable Object submit(Submitter submitter, MethodInvocation call);

    /** Returns null for a type that a pooled method cannot return. */
    static @Nullable Handover forReturnType(Class<?> type) {
        if (type == void.class) {
            return WITHOUT_RESULT;
        }
        return type == CompletableFuture.class || type == CompletionStage.class || type == Future.class
                ? WITH_FUTURE
                : null;
    }

    private static @Nullable Object proceed(MethodInvocation call) throws Exception {
        try {
            // Aspects find the call in a thread local, which so far is set on the caller only.
            return ExposeInvocationInterceptor.INSTANCE.invoke(call);
        } catch (Throwable failure) {
            ReflectionUtils.rethrowException(failure);
            throw new AssertionError("unreachable", failure);
        }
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
