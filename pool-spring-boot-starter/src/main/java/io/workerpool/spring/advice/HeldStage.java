package io.workerpool.spring.advice;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The future of a call that waits for a commit, or a stage derived from it. A wait that could never end, because it
 * holds up that commit, fails. Any other wait is shown to the pool, which gives way only for waits that it sees.
 */
class HeldStage<T extends @Nullable Object> extends CompletableFuture<T> {

    /** Completes with the pool's future once the call has been handed over, or with null if it never will be. */
    final CompletableFuture<CompletableFuture<Object>> task;

    private final Thread caller;

    HeldStage(Thread caller, CompletableFuture<CompletableFuture<Object>> task) {
        this.caller = caller;
        this.task = task;
    }

    @Override
    public final <U> CompletableFuture<U> newIncompleteFuture() {
        return new HeldStage<>(caller, task);
    }

    @Override
    public final T get() throws InterruptedException, ExecutionException {
        if (!isDone()) {
            handedOverOrDone().get();
            doneInSightOfThePool().get();
        }
        return super.get();
    }

    @Override
    public final T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        long start = System.nanoTime();
        if (!isDone() && timeout > 0) {
            handedOverOrDone().get(timeout, unit);
            doneInSightOfThePool().get(unit.toNanos(timeout) - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
        }
        return super.get(0, unit);
    }

    @Override
    public final T join() {
        if (!isDone()) {
            handedOverOrDone().join();
            doneInSightOfThePool().join();
        }
        return super.join();
    }

    private CompletableFuture<?> handedOverOrDone() {
        if (task.isDone()) {
            return task;
        }
        if (Thread.currentThread().equals(caller)) {
            throw new IllegalStateException("This call starts after the commit (afterCommit = true), so waiting for it"
                    + " inside the transaction could never end. Wait outside the transaction.");
        }
        return CompletableFuture.anyOf(task, completing(new CompletableFuture<>()));
    }

    /** The pool traces a wait on a stage derived from its future back to the task. */
    private CompletableFuture<?> doneInSightOfThePool() {
        CompletableFuture<Object> handedOver = task.getNow(null);
        return completing(handedOver == null ? new CompletableFuture<>() : handedOver.newIncompleteFuture());
    }

    /** Completes {@code signal} normally when this stage ends, however it does. */
    @SuppressWarnings("FutureReturnValueIgnored") // The outcome is read from this stage.
    private <U> CompletableFuture<U> completing(CompletableFuture<U> signal) {
        whenComplete((result, failure) -> signal.complete(null));
        return signal;
    }
}
