package io.workerpool.internal.waiting;

import io.workerpool.internal.support.Deadline;
import org.jspecify.annotations.Nullable;

/** Keeps a wait in sight of the deadlock check while it lasts. On a thread that belongs to no pool it does nothing. */
public final class Watch implements AutoCloseable {

    private static final long FIRST_INTERVAL = 1_000_000;
    private static final long LONGEST_INTERVAL = 500_000_000;

    final Wait wait;

    /** Volatile: pairs with check(), when another runner found the deadlock. */
    volatile boolean nestedTooDeep;

    private final @Nullable Runner runner;

    /** A future's callbacks can run inside a wait for it, and wait in their turn. */
    private final @Nullable Watch outer;

    private long interval = FIRST_INTERVAL;

    private Watch(@Nullable Runner runner, Wait wait) {
        this.wait = wait;
        this.runner = runner;
        this.outer = runner == null ? null : runner.watch;
    }

    /** Notes that the calling thread waits. */
    public static Watch begin(Wait wait) {
        return begin(Runner.current(), wait);
    }

    /** Notes, on its behalf, that a runner is inside {@code System.exit}, which it will never leave. */
    public static Watch beginExit(Runner runner, Wait wait) {
        runner.exitingJvm = true;
        return begin(runner, wait);
    }

    private static Watch begin(@Nullable Runner runner, Wait wait) {
        Watch watch = new Watch(runner, wait);
        if (runner != null) {
            Deadlocks.record(runner, watch);
        }
        return watch;
    }

    /**
     * Gives way if the wait is part of a deadlock. The last runner to wait usually finds it here at once. The repeats
     * cover deadlocks that form otherwise, such as when an outside submitter takes the last room.
     *
     * @return the nanoseconds until the next check is due
     */
    public long check() {
        if (runner == null) {
            return Deadline.UNLIMITED;
        }
        Deadlocks.giveWayIfStuck(runner);
        if (nestedTooDeep) {
            throw new IllegalStateException("A task of pool '" + runner.places.host.name()
                    + "' cannot wait for this task: every worker is waiting, and tasks that wait for tasks are nested "
                    + Deadlocks.DEEPEST_NESTING + " levels deep. Compose the futures instead of waiting for them");
        }
        long due = interval;
        interval = Math.min(2 * interval, LONGEST_INTERVAL);
        return due;
    }

    @Override
    public void close() {
        if (runner != null) {
            Deadlocks.record(runner, outer);
        }
    }
}
