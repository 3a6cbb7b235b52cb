package io.workerpool.spring.advice;

import io.workerpool.Submitter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** For a method that returns a future. */
record FutureHandover(Route route) implements Handover {

    @Override
    public CompletableFuture<Object> submit(MethodInvocation call) {
        return submitTo(route.submitterFor(call), call);
    }

    Handover afterCommit(CommitGate gate) {
        return call -> {
            Submitter submitter = route.submitterFor(call);
            return gate.isOpen() ? submitOrFail(submitter, call) : hold(submitter, call, gate);
        };
    }

    private static CompletableFuture<Object> submitTo(Submitter submitter, MethodInvocation call) {
        // The pool's own future, not a derived one: only its cancel reaches the task.
        return submitter.submitStage(() -> asStage(Handover.proceed(call)));
    }

    private static CompletableFuture<Object> submitOrFail(Submitter submitter, MethodInvocation call) {
        try {
            return submitTo(submitter, call);
        } catch (RuntimeException refusal) {
            return CompletableFuture.failedFuture(refusal);
        }
    }

    private static CompletableFuture<Object> hold(Submitter submitter, MethodInvocation call, CommitGate gate) {
        HeldCall held = new HeldCall();
        gate.pass(() -> release(submitter, call, held), () -> held.cancel(false), held::completeExceptionally);
        return held;
    }

    private static void release(Submitter submitter, MethodInvocation call, HeldCall held) {
        if (!held.isDone()) {
            // Asked again on the worker, because a cancel cannot reach a task that is still waiting for room.
            held.follow(submitter.submitStage(() -> held.isDone() ? null : asStage(Handover.proceed(call))));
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
