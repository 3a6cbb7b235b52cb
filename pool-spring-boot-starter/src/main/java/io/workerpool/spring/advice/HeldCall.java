package io.workerpool.spring.advice;

import java.util.concurrent.CompletableFuture;

/** Stands in for the pool's future, which does not exist before the commit. Ending either one ends the other. */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only pass outcomes on.
final class HeldCall extends HeldStage<Object> {

    // Volatile: pairs with stop(), on the committing thread, for a cancel that came during the hand-over.
    private volatile boolean interrupt;

    HeldCall() {
        super(Thread.currentThread(), new CompletableFuture<>());
        // Derived stages may still be waited for after a rollback or a refusal.
        whenComplete((result, failure) -> task.complete(null));
    }

    void follow(CompletableFuture<Object> handedOver) {
        task.complete(handedOver);
        whenComplete((result, failure) -> stop(handedOver));
        handedOver.whenComplete((result, failure) -> {
            if (failure == null) {
                complete(result);
            } else {
                completeExceptionally(failure);
            }
        });
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        interrupt = mayInterruptIfRunning;
        CompletableFuture<Object> handedOver = task.getNow(null);
        // The task first, so that its room is free and its interrupt sent before any callback runs.
        if (handedOver != null && !isDone()) {
            handedOver.cancel(mayInterruptIfRunning);
        }
        return super.cancel(mayInterruptIfRunning);
    }

    private void stop(CompletableFuture<Object> handedOver) {
        if (isCancelled()) {
            handedOver.cancel(interrupt);
        } else {
            // As orTimeout does on the pool's own future: it withdraws a task that has not started.
            handedOver.complete(null);
        }
    }
}
