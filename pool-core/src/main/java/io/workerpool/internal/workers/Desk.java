package io.workerpool.internal.workers;

import io.workerpool.internal.outcome.Entries;
import io.workerpool.internal.outcome.Outcomes;
import io.workerpool.internal.outcome.RunClock;
import io.workerpool.internal.outcome.TaskFuture;
import io.workerpool.internal.support.PaddedLong;
import io.workerpool.internal.waiting.Runner;
import org.jspecify.annotations.Nullable;

/** Where one worker or spare runs its tasks, and shows what it is doing. Only that thread writes here. */
public final class Desk {

    private final Runner runner;
    private final Outcomes outcomes;
    private final int stripe;
    private final RunClock clock;

    /**
     * One step when a task starts and one when all that follows from it is done, so it is odd while busy. Release:
     * pairs with the read in Roster, which then also sees the task's effects and the tasks that it added.
     */
    private final PaddedLong steps = new PaddedLong();

    /**
     * The running entry, unless it is a user's bare task, which is spared the two writes. Published by the step that
     * starts it, which pairs with the read of the steps in current().
     */
    private @Nullable Object noted;

    Desk(Runner runner, Outcomes outcomes, int stripe) {
        this.runner = runner;
        this.outcomes = outcomes;
        this.stripe = stripe;
        this.clock = new RunClock(outcomes);
    }

    public Runner runner() {
        return runner;
    }

    /** Cancels the running task's future, if it has one. */
    public void cancelFuture() {
        if (current() instanceof TaskFuture<?> running) {
            running.cancel(true);
        }
    }

    /** Called by the running task. One that is not tracked has no retry and no timeout. */
    public @Nullable Throwable finalFailure(Throwable thrown) {
        return noted instanceof TaskFuture<?> running ? running.finalFailure(thrown, clock) : thrown;
    }

    void run(Object entry) {
        TaskFuture<?> started = outcomes.trackerOf(entry);
        if (started != null && !started.start(runner)) {
            return;
        }
        boolean worthNoting = started != null || Entries.isIntercepted(entry);
        if (worthNoting) {
            noted = started != null ? started : entry;
        }
        long before = steps.get();
        steps.setRelease(before + 1);
        try {
            if (started == null) {
                outcomes.run(entry, stripe);
            } else {
                started.runAndEnd(stripe, clock);
            }
            runner.awaitStandIn();
        } finally {
            if (worthNoting) {
                noted = null;
            }
            steps.setRelease(before + 2);
        }
    }

    /** Called before the thread parks or leaves. */
    void rest() {
        clock.rest();
    }

    @Nullable
    Object current() {
        return isBusy(steps()) ? noted : null;
    }

    long steps() {
        return steps.get();
    }

    static boolean isBusy(long steps) {
        return steps % 2 == 1;
    }

    static long tasksStarted(long steps) {
        return (steps + 1) / 2;
    }
}
