package io.workerpool.spring.advice;

import io.workerpool.Submitter;
import io.workerpool.spi.Deferred;
import io.workerpool.spring.contract.CallTracer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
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

    private CompletableFuture<Object> submitTo(Submitter submitter, MethodInvocation call, @Nullable Future<?> held) {
        FutureCall task = new FutureCall(call, route, held);
        task.startWaiting(tracer);
        // The pool's own future, not a derived one: only its cancel reaches the task.
        return submitter.submitStage(task);
    }

    private CompletableFuture<Object> submitOrFail(Submitter submitter, MethodInvocation call) {
        try {
            return submitTo(submitter, call, null);
        } catch (RuntimeException refusal) {
            return CompletableFuture.failedFuture(new CompletionException(refusal));
        }
    }

    private CompletableFuture<Object> hold(Submitter submitter, MethodInvocation call, CommitGate gate) {
        Thread caller = Thread.currentThread();
        AtomicBoolean awaitsCommit = new AtomicBoolean(true);
        Deferred<Object> deferred = Deferred.of(route.pool(), () -> {
            if (awaitsCommit.get() && Thread.currentThread().equals(caller)) {
                throw new IllegalStateException(
                        "This call starts after the commit (afterCommit = true), so waiting for it"
                                + " inside the transaction could never end. Wait outside the transaction.");
            }
        });
        CompletableFuture<Object> held = deferred.future();
        gate.pass(
                () -> {
                    awaitsCommit.set(false);
                    if (!held.isDone()) {
                        deferred.handOver(submitTo(submitter, call, held));
                    }
                },
                () -> {
                    awaitsCommit.set(false);
                    held.cancel(false);
                },
                refusal -> {
                    awaitsCommit.set(false);
                    held.completeExceptionally(new CompletionException(refusal));
                });
        return held;
    }
}
