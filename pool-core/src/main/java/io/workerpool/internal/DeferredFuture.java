package io.workerpool.internal;

import io.workerpool.spi.Deferred;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Stands in for a job's future that does not exist yet. Ending either one ends the other. */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only pass outcomes on.
final class DeferredFuture<T extends @Nullable Object> extends PoolFuture<T> implements Deferred<T> {

    // Volatile: cancel() and handOver() each write their own and then read the other's.
    private volatile @Nullable CompletableFuture<T> task;
    private volatile boolean interrupt;

    DeferredFuture(Origin origin) {
        super(origin, null);
    }

    @Override
    public CompletableFuture<T> future() {
        return this;
    }

    @Override
    public void handOver(CompletableFuture<T> submitted) {
        task = submitted;
        onCompletion(this, (result, failure) -> {
            if (isCancelled()) {
                submitted.cancel(interrupt);
            } else {
                // As orTimeout does on the job's own future: it withdraws a task that has not started.
                submitted.complete(null);
            }
        });
        follow(submitted);
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        interrupt = mayInterruptIfRunning;
        CompletableFuture<T> submitted = task;
        // The task first, so that its permit is released and its interrupt sent before any callback runs.
        if (submitted != null && !isDone()) {
            submitted.cancel(mayInterruptIfRunning);
        }
        return super.cancel(mayInterruptIfRunning);
    }
}
