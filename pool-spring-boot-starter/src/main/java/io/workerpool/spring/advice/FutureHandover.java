package io.workerpool.spring.advice;

import io.workerpool.Submitter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** For a method that returns a future. */
record FutureHandover(Submitter submitter) implements Handover {

    @Override
    public CompletableFuture<Object> submit(MethodInvocation call) {
        // The pool's own future, not a derived one: only its cancel reaches the task.
        return submitter.submitStage(() -> asStage(Handover.proceed(call)));
    }

    Handover afterCommit(CommitGate gate) {
        return call -> gate.isOpen() ? submitOrFail(call) : hold(call, gate);
    }

    private CompletableFuture<Object> submitOrFail(MethodInvocation call) {
        try {
            return submit(call);
        } catch (RuntimeException refusal) {
            return CompletableFuture.failedFuture(refusal);
        }
    }

    private CompletableFuture<Object> hold(MethodInvocation call, CommitGate gate) {
        HeldCall held = new HeldCall();
        gate.pass(() -> release(call, held), () -> held.cancel(false), held::completeExceptionally);
        return held;
    }

    private void release(MethodInvocation call, HeldCall held) {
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
