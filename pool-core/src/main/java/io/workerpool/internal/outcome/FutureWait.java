package io.workerpool.internal.outcome;

import io.workerpool.internal.ordering.Placed;
import io.workerpool.internal.waiting.Obstacle;
import io.workerpool.internal.waiting.Places;
import io.workerpool.internal.waiting.Runner;
import io.workerpool.internal.waiting.Wait;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import org.jspecify.annotations.Nullable;

/**
 * A runner's wait for a future, traced back to a task that must end first. A wait that leads only to work outside the
 * pools has no obstacle: it will end by itself, so it is no reason to give way.
 */
record FutureWait(Runner waiter, Stage<?> awaited) implements Wait {

    /** Only ends the search when stages are composed in a circle. */
    private static final int FUTURES_SEARCHED = 1_000_000;

    private record Origin(Lineage<?> future, Obstacle obstacle, List<Placed> keyHolders) {}

    @Override
    public @Nullable Obstacle obstacle() {
        Origin origin = origin();
        if (origin == null) {
            return null;
        }
        if (origin.obstacle instanceof Places places && !(origin.future instanceof TaskFuture<?>)) {
            // The other executor may have nothing to do with the pool. Only a stalled one is worth searching.
            return places.isStalled() && queuedFunction(origin.future, false) != null ? places : null;
        }
        return origin.obstacle;
    }

    @Override
    public @Nullable Object queuedTask(Places places, boolean take) {
        Origin origin = origin();
        if (origin == null || origin.obstacle != places) {
            return null;
        }
        if (origin.future instanceof TaskFuture<?> task) {
            return task.isQueued(take) ? task : null;
        }
        return queuedFunction(origin.future, take);
    }

    /** Fails a wait that the pool could end only by overriding a key. */
    void checkKeys() {
        Origin origin = origin();
        if (origin != null && KeyWait.isHopeless(origin.keyHolders, waiter)) {
            throw new IllegalStateException("This wait could never end: the awaited task of pool '"
                    + ((Stage<?>) origin.future).outcomes.poolName
                    + "' cannot start until the waiting task has given up their key. Compose the futures instead");
        }
    }

    private @Nullable Origin origin() {
        Deque<Lineage<?>> open = new ArrayDeque<>();
        open.add(awaited);
        for (int searched = 0; searched < FUTURES_SEARCHED && !open.isEmpty(); searched++) {
            Lineage<?> future = open.removeLast();
            if (future.hasResult()) {
                continue;
            }
            Obstacle obstacle = null;
            if (future instanceof TaskFuture<?> task && !task.isChained()) {
                List<Placed> holders = task.keyHolders();
                if (!holders.isEmpty()) {
                    TaskFuture<?> holder = KeyWait.decisive(holders, waiter);
                    obstacle = KeyWait.obstacle(holder);
                    return obstacle == null ? null : new Origin(holder, obstacle, holders);
                }
                obstacle = task.obstacle();
            } else if (!future.addUnfinishedSources(open)) {
                obstacle = obstacleOfFunction(future);
            }
            if (obstacle != null) {
                return new Origin(future, obstacle, List.of());
            }
        }
        return null;
    }

    /** With no task left before it, a stage waits for its own function: in a callback, or in its pool's queue. */
    private @Nullable Obstacle obstacleOfFunction(Lineage<?> stage) {
        Runner completer = stage.completer(waiter);
        return completer == null && stage.hasOtherExecutor ? ((Stage<?>) stage).outcomes.places : completer;
    }

    /** As from {@code thenApplyAsync(function, pool::execute)}. The JDK does not say whose it is, so any will do. */
    private static @Nullable Object queuedFunction(Lineage<?> stage, boolean take) {
        return ((Stage<?>) stage)
                .outcomes.backlog.lanes.find(
                        entry -> Entries.original(entry) instanceof AsynchronousCompletionTask, take);
    }
}
