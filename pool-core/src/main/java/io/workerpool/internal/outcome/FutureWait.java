package io.workerpool.internal.outcome;

import io.workerpool.internal.waiting.Obstacle;
import io.workerpool.internal.waiting.Places;
import io.workerpool.internal.waiting.Runner;
import io.workerpool.internal.waiting.Wait;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import org.jspecify.annotations.Nullable;

/** A runner's wait for a future, traced back to the task that must end first. */
record FutureWait(Runner waiter, Stage<?> awaited) implements Wait {

    /** Only ends the walk when stages are composed in a circle. */
    private static final int LONGEST_CHAIN = 1_000_000;

    @Override
    public @Nullable Obstacle obstacle() {
        Stage<?> origin = origin();
        if (origin.isDone()) {
            return null;
        }
        if (origin instanceof TaskFuture<?> task && !task.isChained()) {
            return task.obstacle();
        }
        // With no task left before it, a stage waits for its own function: in a callback, or somewhere in the pool.
        Runner completer = origin.completer(waiter);
        return completer == null ? origin.outcomes.places : completer;
    }

    @Override
    public @Nullable Object queuedTask(Places places, boolean take) {
        Stage<?> origin = origin();
        if (origin.isDone() || origin.outcomes.places != places) {
            return null;
        }
        if (origin instanceof TaskFuture<?> task) {
            return task.isQueued(take) ? task : null;
        }
        // As in thenApplyAsync(function, pool::execute). The JDK does not say whose it is, so take them in turn.
        return origin.outcomes.queue.find(entry -> Entries.original(entry) instanceof AsynchronousCompletionTask, take);
    }

    /** Returns the earliest unfinished future that the awaited one depends on, which may be itself. */
    private Stage<?> origin() {
        Stage<?> origin = awaited;
        for (int step = 0; step < LONGEST_CHAIN && !origin.isDone(); step++) {
            if (!(origin.unfinishedSource() instanceof Stage<?> source)) {
                break;
            }
            origin = source;
        }
        return origin;
    }
}
