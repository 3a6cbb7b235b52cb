package io.workerpool.internal.workers;

import io.workerpool.internal.support.Ending;
import io.workerpool.internal.support.Tally;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** Keeps one worker near at hand while the others get through a stream of very short tasks. */
public final class Standby {

    /*
     * A worker that takes a task and leaves others behind must wake the next, since its own task may be long. With tasks
     * far shorter than a wake-up, that worker comes too late, parks, and is woken again, at the others' expense.
     *
     * So while tasks end quickly, a worker that would park takes short naps instead, and counts as searching: nobody
     * wakes anyone. It joins in after a nap in which the others slowed down, or did not get through as many tasks as
     * were unfinished when it began. So a task behind a long one waits for two naps at most.
     *
     * A worker that Crowding sent aside leaves tasks in the queue. It stays away only while the others take them about
     * as fast as one queue can be read, and is back within two naps of when they stop doing so.
     *
     * Only successes show that a worker is getting through the queue: callers can withdraw tasks just as quickly.
     */

    private static final long NAP_NANOS = 20_000;

    /** Tasks are short enough if they end at least this often. */
    private static final long NANOS_PER_TASK = 1_000;

    /** More workers would not help while tasks end at least this often. */
    private static final long NANOS_PER_TASK_AT_FULL_SPEED = 200;

    private final Crowding crowding;
    private final LongSupplier accepted;
    private final Tally tally;

    // Shared without synchronization. A lost update only changes whether some worker naps.
    private long lastLook;
    private long succeededAtLastLook;

    public Standby(LongSupplier accepted, Tally tally) {
        this.accepted = accepted;
        this.tally = tally;
        this.crowding = new Crowding(tally, System::nanoTime);
    }

    /** Tells whether tasks have succeeded quickly since anyone last asked. */
    boolean isWorthwhile() {
        long now = System.nanoTime();
        long succeeded = tally.count(Ending.SUCCEEDED);
        boolean quick = (succeeded - succeededAtLastLook) * NANOS_PER_TASK > now - lastLook;
        lastLook = now;
        succeededAtLastLook = succeeded;
        return quick;
    }

    Crowding.Sample newSample() {
        return crowding.newSample();
    }

    void napWhileOthersAreAtFullSpeed() {
        for (boolean keptUp = false; ; keptUp = true) {
            long began = System.nanoTime();
            long before = tally.count(Ending.SUCCEEDED);
            LockSupport.parkNanos(this, NAP_NANOS);
            if ((tally.count(Ending.SUCCEEDED) - before) * NANOS_PER_TASK_AT_FULL_SPEED <= System.nanoTime() - began) {
                crowding.cameBack(keptUp);
                return;
            }
        }
    }

    void napWhileOthersKeepUp() {
        long before;
        do {
            before = accepted.getAsLong();
            LockSupport.parkNanos(this, NAP_NANOS);
        } while (isWorthwhile() && tally.total() >= before);
    }
}
