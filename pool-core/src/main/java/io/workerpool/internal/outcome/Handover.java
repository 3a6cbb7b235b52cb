package io.workerpool.internal.outcome;

import io.workerpool.Submitter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Hands a stage's function to a pool as a task with a future. Given to {@code execute}, it would be anonymous: a wait
 * on the stage could not be traced to it, and the stage would stay incomplete if the function never ran.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only pass a failure on.
final class Handover implements Executor {

    private final Submitter pool;
    private final Link link = new Link();

    /** Holds the failure, because the task may end before the stage exists. */
    private final CompletableFuture<Throwable> lost = new CompletableFuture<>();

    Handover(Submitter pool) {
        this.pool = pool;
    }

    @Override
    public void execute(Runnable function) {
        CompletableFuture<?> task = pool.submit(function);
        link.to(task);
        task.whenComplete((result, failure) -> {
            if (failure != null) {
                lost.complete(failure);
            }
        });
    }

    void belongsTo(Lineage<?> stage) {
        stage.add(link);
        lost.thenAccept(stage::completeExceptionally);
    }
}
