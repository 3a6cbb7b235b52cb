package io.workerpool.spi;

import io.workerpool.Pool;
import io.workerpool.internal.WorkerPool;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The future of a task that will be submitted later, if at all. Its stages have the attaching thread's context, and a
 * wait for it is traced to the task, as with the pool's own futures.
 *
 * @param <T> the task's result
 */
public interface Deferred<T extends @Nullable Object> {

    /**
     * {@return a future that is not complete}
     *
     * @param <T> the task's result
     * @param pool the pool that will get the task
     * @param beforeBlocking called by a thread that is about to wait for the future or a derived stage; it may throw
     */
    static <T extends @Nullable Object> Deferred<T> of(Pool pool, Runnable beforeBlocking) {
        return WorkerPool.defer(pool, beforeBlocking);
    }

    /** {@return the future to hand out, which may also be cancelled or completed before there is a task} */
    CompletableFuture<T> future();

    /**
     * Ties the future to the task's own. Ending either one ends the other.
     *
     * @param submitted what the pool returned for the task
     */
    void handOver(CompletableFuture<T> submitted);
}
