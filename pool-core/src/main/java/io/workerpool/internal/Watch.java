package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import org.jspecify.annotations.Nullable;

/** Keeps a wait in sight of the deadlock detector while it lasts. On a thread of no pool it does nothing. */
final class Watch implements AutoCloseable {

    private static final long FIRST_INTERVAL = MILLISECONDS.toNanos(1);
    private static final long LONGEST_INTERVAL = MILLISECONDS.toNanos(500);

    final Wait wait;

    /** Volatile: pairs with check(), when another thread found the deadlock. */
    volatile boolean nestedTooDeep;

    private final @Nullable Worker worker;

    /** A future's callbacks can run inside a wait for it, and wait in their turn. */
    private final @Nullable Watch outer;

    private long interval = FIRST_INTERVAL;

    /** Notes the wait on that worker's behalf. */
    Watch(@Nullable Worker worker, Wait wait) {
        this.wait = wait;
        this.worker = worker;
        this.outer = worker == null ? null : worker.watch;
        if (worker != null) {
            // Volatile: of two workers that block together, each writes this and then reads the other's.
            worker.watch = this;
        }
    }

    /** Notes that the calling thread waits. */
    static Watch begin(Wait wait) {
        return new Watch(Worker.current(), wait);
    }

    /**
     * Ends the deadlock that the wait is part of, if any. The last worker to block usually finds it here at once. The
     * repeats cover deadlocks that form otherwise, such as when an outside submitter takes the last permit.
     *
     * @return the nanoseconds until the next check is due
     */
    long check() {
        if (worker == null) {
            return Deadline.UNLIMITED;
        }
        if (interval == FIRST_INTERVAL || worker.engine.compensation.mayRepeatSearch()) {
            WaitGraph.endDeadlockOf(worker);
        }
        if (nestedTooDeep) {
            throw new IllegalStateException("A task of pool '" + worker.engine.name
                    + "' cannot wait for this task: every worker is waiting, and tasks that wait for tasks are nested "
                    + Compensation.DEEPEST_NESTING + " levels deep. Compose the futures instead of waiting for them");
        }
        long due = interval;
        interval = Math.min(2 * interval, LONGEST_INTERVAL);
        return due;
    }

    @Override
    public void close() {
        if (worker != null) {
            worker.watch = outer;
            Compensation.awaitSlice(worker);
        }
    }
}
