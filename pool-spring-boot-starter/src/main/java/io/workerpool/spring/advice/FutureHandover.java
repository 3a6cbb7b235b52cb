package io.workerpool.spring.advice;

import io.workerpool.Submitter;
import io.workerpool.spring.contract.CallTracer;
import java.util.concurrent.CompletableFuture;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** For a method that returns a future. */
record FutureHandover(Route route, CallTracer tracer) implements Handover {

    @Override
    public CompletableFuture<Object> submit(MethodInvocation call) {
        return submitTo(route.submitterFor(call), call, null);
    }

    Handover afterCommit(CommitGate gate) {
        return call -> {
            Submitter submitter = route.submitterFor(call);
            return gate.isOpen() ? submitOrFail(submitter, call) : hold(submitter, call, gate);
        };
    }

    private CompletableFuture<Object> submitTo(Submitter submitter, MethodInvocation call, @Nullable HeldCall held) {
        FutureCall task = new FutureCall(call, route, held);
        task.startWaiting(tracer);
        // The pool's own future, not a derived one: only its cancel reaches the task.
        return submitter.submitStage(task);
    }

    private CompletableFuture<Object> submitOrFail(Submitter submitter, MethodInvocation call) {
        try {
            return submitTo(submitter, call, null);
        } catch (RuntimeException refusal) {
            return CompletableFuture.failedFuture(refusal);
        }
    }

    private CompletableFuture<Object> hold(Submitter submitter, MethodInvocation call, CommitGate gate) {
        HeldCall held = new HeldCall();
        gate.pass(() -> release(submitter, call, held), () -> held.cancel(false), held::completeExceptionally);
        return held;
    }

    private void release(Submitter submitter, MethodInvocation call, HeldCall held) {
        if (!held.isDone()) {
            held.follow(submitTo(submitter, call, held));
        }
    }
}
