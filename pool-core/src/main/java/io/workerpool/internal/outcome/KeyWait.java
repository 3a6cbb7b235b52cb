package io.workerpool.internal.outcome;

import io.workerpool.internal.ordering.Placed;
import io.workerpool.internal.waiting.Obstacle;
import io.workerpool.internal.waiting.Places;
import io.workerpool.internal.waiting.Runner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Traces a wait for a task that is held back by its key to the tasks that have the key. */
final class KeyWait {

    private KeyWait() {}

    /** Returns the holder on which the wait depends: one that can move if there is one, or else one that is queued. */
    static TaskFuture<?> decisive(List<Placed> holders, Runner waiter) {
        TaskFuture<?> best = (TaskFuture<?>) holders.get(0);
        int bestRank = -1;
        for (Placed placed : holders) {
            TaskFuture<?> holder = (TaskFuture<?>) placed;
            int rank = rank(obstacle(holder), waiter);
            if (rank > bestRank) {
                best = holder;
                bestRank = rank;
            }
        }
        return best;
    }

    /** A holder whose future was cancelled or timed out has the key until its body returns. */
    static @Nullable Obstacle obstacle(TaskFuture<?> holder) {
        return holder.hasResult() ? holder.runner() : holder.obstacle();
    }

    /** Tells whether every holder is the waiter's own task, or waits for it. */
    static boolean isHopeless(List<Placed> holders, Runner waiter) {
        return !holders.isEmpty()
                && holders.stream()
                        .allMatch(holder ->
                                obstacle((TaskFuture<?>) holder) instanceof Runner runner && runner.isHeldUpBy(waiter));
    }

    private static int rank(@Nullable Obstacle obstacle, Runner waiter) {
        if (obstacle instanceof Runner runner) {
            return runner == waiter ? 0 : runner.isWaiting() ? 1 : 3;
        }
        return obstacle instanceof Places ? 2 : 3;
    }
}
