package io.workerpool.internal.outcome;

import io.workerpool.ReportingTask;
import io.workerpool.internal.admission.WaitingLine;
import io.workerpool.internal.lifecycle.Lifecycle;
import io.workerpool.internal.ordering.Backlog;
import io.workerpool.internal.ordering.Key;
import io.workerpool.internal.support.Ending;
import io.workerpool.internal.support.Log;
import io.workerpool.internal.support.Spinner;
import io.workerpool.internal.support.Tally;
import io.workerpool.internal.support.Timer;
import io.workerpool.internal.waiting.Places;
import io.workerpool.internal.waiting.Runner;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Ends one pool's tasks: counts each, frees its room, and only then tells anyone. */
public final class Outcomes {

    final String poolName;
    final Backlog backlog;
    final Timer timer;
    final Places places;
    final Lifecycle lifecycle;
    final Spinner spinner = new Spinner();

    private final Set<Runner> expiring = ConcurrentHashMap.newKeySet();
    private final Tally tally;
    private final WaitingLine line;
    private final @Nullable Consumer<Throwable> onFailure;

    public Outcomes(
            String poolName,
            @Nullable Consumer<Throwable> onFailure,
            Tally tally,
            WaitingLine line,
            Backlog backlog,
            Timer timer,
            Places places,
            Lifecycle lifecycle) {
        this.poolName = poolName;
        this.onFailure = onFailure;
        this.tally = tally;
        this.line = line;
        this.backlog = backlog;
        this.timer = timer;
        this.places = places;
        this.lifecycle = lifecycle;
    }

    /** Puts an admitted entry in the backlog, as the least that its policy needs. Returns false after a stop. */
    public boolean enterBacklog(Object entry, Policy policy, @Nullable Key key) {
        if (entry instanceof TaskFuture<?> future) {
            return future.enterBacklog(policy, key);
        }
        if (key == null && !policy.needsTracking()) {
            return backlog.lanes.offer(entry, null, policy.priority());
        }
        if (policy.queueTimeout() > 0) {
            return new TrackedTask(this, entry).enterBacklog(policy, key);
        }
        return key == null
                ? backlog.lanes.offer(new Untracked(entry, policy), null, policy.priority())
                : backlog.keys.offer(key, new Ticket(this, entry, policy, key));
    }

    /** Returns what holds the states of an entry that was taken from the queue, or null if it needs none. */
    public @Nullable TaskFuture<?> trackerOf(Object entry) {
        if (entry instanceof Untracked untracked) {
            return untracked.track(this);
        }
        return entry instanceof TaskFuture<?> task ? task : null;
    }

    /** Runs a task that has no future. */
    public void run(Object entry, int stripe) {
        try {
            Entries.run(entry);
        } catch (Throwable failure) {
            free(stripe, Ending.FAILED);
            report(entry, failure);
            return;
        }
        free(stripe, Ending.SUCCEEDED);
    }

    /** Cancels the entries that a stop took out of the queue, and returns those that nobody else cancelled first. */
    public List<Runnable> handBack(List<Object> entries) {
        List<Runnable> handedBack = new ArrayList<>(entries.size());
        List<TaskFuture<?>> futures = new ArrayList<>();
        List<Throwable> unretried = new ArrayList<>();
        for (Object entry : entries) {
            if (!(entry instanceof TaskFuture<?> future)) {
                free(0, Ending.CANCELLED_WAITING);
                handedBack.add(Entries.asRunnable(entry));
                continue;
            }
            Throwable lastFailure = future.failureBeforeRetry();
            if (future.markCancelledIfWaiting()) {
                futures.add(future);
                handedBack.add(Entries.asRunnable(future));
                if (lastFailure != null) {
                    unretried.add(lastFailure);
                }
            }
        }
        lifecycle.tryTerminate();
        // Callbacks come last, because one may wait for another of these tasks, or for the pool to close.
        futures.forEach(future -> future.cancel(false));
        // These tasks count as cancelled, so neither their futures nor the failure handler hear of this.
        unretried.forEach(
                failure -> Log.error("Pool '" + poolName + "' stopped before it could retry a failed task", failure));
        return handedBack;
    }

    /** Gives back the room of a task that no worker will see. */
    public void freeUnstarted(Ending ending) {
        free(0, ending);
        lifecycle.tryTerminate();
    }

    /** Returns the timer's threads that are ending a task of this pool, which includes its callbacks. */
    public Set<Runner> expiring() {
        return expiring;
    }

    /** Runs a timeout's action, where a wait for the pool to fall idle can see it. */
    void expire(Runnable action) {
        Runner runner = Runner.current();
        if (runner == null) {
            action.run();
            return;
        }
        expiring.add(runner);
        try {
            action.run();
        } finally {
            expiring.remove(runner);
        }
    }

    void free(int stripe, Ending ending) {
        line.roomFreed(tally.record(stripe, ending));
    }

    void report(Object entry, Throwable failure) {
        // The task may have left the flag set, which would make a handler's or an appender's I/O fail.
        Thread.interrupted();
        try {
            if (onFailure != null) {
                onFailure.accept(failure);
            } else if (Entries.original(entry) instanceof ReportingTask task) {
                task.report(failure);
            } else {
                log(failure);
            }
        } catch (Throwable handlerFailure) {
            log(failure);
            if (handlerFailure != failure) {
                Log.error("The failure handler of pool '" + poolName + "' threw", handlerFailure);
            }
        }
    }

    private void log(Throwable failure) {
        Log.error("A task of pool '" + poolName + "' failed", failure);
    }
}
