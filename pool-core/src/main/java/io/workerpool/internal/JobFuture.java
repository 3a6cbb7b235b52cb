package io.workerpool.internal;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The future of a {@link Job}. Cancelling or completing it reaches the job, which owns the state. */
final class JobFuture<T extends @Nullable Object> extends PoolFuture<T> implements Runnable {

    /** A failure that was a {@code CompletionException} already. Published by the completion. */
    private @Nullable Throwable thrownWrapped;

    JobFuture(Job job) {
        super(job.engine.futures, job);
    }

    Job job() {
        return requireNonNull(root);
    }

    /** Tries until there is memory for it, or the future would never complete. So does {@link #fail}. */
    @SuppressWarnings("unchecked") // The job's body has this future's type.
    void succeed(@Nullable Object result, boolean resultIsStage) {
        while (true) {
            try {
                if (resultIsStage) {
                    follow((CompletableFuture<T>) requireNonNull(result));
                } else {
                    super.complete((T) result);
                }
                return;
            } catch (OutOfMemoryError passing) {
                Jvm.backOff();
            }
        }
    }

    /** Callbacks get the failure inside a {@code CompletionException}, as from {@code supplyAsync}. */
    boolean fail(Throwable failure) {
        if (failure instanceof CompletionException && !hasResult()) {
            thrownWrapped = failure;
        }
        while (true) {
            try {
                return super.completeExceptionally(failure instanceof CompletionException ? failure : wrap(failure));
            } catch (OutOfMemoryError passing) {
                Jvm.backOff();
            }
        }
    }

    /** As an {@code ExecutorService} must, {@code get} gives the very exception that the task threw. */
    @Override
    ExecutionException asThrownByGet(ExecutionException usual) {
        Throwable thrown = thrownWrapped;
        return thrown != null && thrown.getCause() == usual.getCause() ? new ExecutionException(thrown) : usual;
    }

    /** Whoever has seen the effects of a cancellation or a timeout, such as its interrupt, must find the future done. */
    @Override
    public boolean isDone() {
        while (!hasResult()) {
            boolean deciding = job().isBeingDecided();
            Object verdict = job().verdict();
            if (verdict == Job.CANCELLED) {
                super.cancel(false);
            } else if (verdict != null) {
                fail((Throwable) verdict);
            } else if (deciding) {
                Job.pause();
            } else {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean isCancelled() {
        return isDone() && super.isCancelled();
    }

    @Override
    public boolean isCompletedExceptionally() {
        return isDone() && super.isCompletedExceptionally();
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        while (!isDone()) {
            if (job().cancel(mayInterruptIfRunning)) {
                boolean cancelled = isCancelled();
                job().engine.lifecycle.tryTerminate();
                return cancelled;
            } else if (job().isChained()) {
                super.cancel(false);
            } else {
                // The worker is ending it, and a future must be done when cancel() returns.
                Job.pause();
            }
        }
        return isCancelled();
    }

    @Override
    public boolean complete(@Nullable T result) {
        return completeFromOutside(() -> super.complete(result));
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        requireNonNull(failure, "failure");
        return completeFromOutside(() -> super.completeExceptionally(failure));
    }

    /** Withdraws the job if it waits. It looks again afterwards, as a failed attempt may just have gone round. */
    private boolean completeFromOutside(BooleanSupplier completion) {
        boolean withdrawn = job().withdraw();
        boolean completed;
        while (true) {
            try {
                completed = completion.getAsBoolean();
                break;
            } catch (OutOfMemoryError passing) {
                // The job may be gone, and then nobody else would complete the future.
                Jvm.backOff();
            }
        }
        if (withdrawn || job().withdraw()) {
            job().engine.lifecycle.tryTerminate();
        }
        return completed;
    }

    /** Does nothing. A future is a runnable only so that {@code shutdownNow} can hand it back, already cancelled. */
    @Override
    public void run() {}
}
