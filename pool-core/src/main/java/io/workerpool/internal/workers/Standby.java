package io.workerpool.internal.workers;

import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** Keeps one worker near at hand while the others get through a stream of very short tasks. */
public final class Standby {

    /*
     * A worker that takes a task and leaves others behind must wake the next, since its own task may be long. With tasks
     * far shorter than a wake-up, that worker comes too late, parks, and is woken again, at the others' expense.
     *
     * So while tasks end quickly, a worker that would park takes short naps instead, and counts as searching: nobody
     * wakes anyone. It joins in as soon as a task has been unfinished for a whole nap, so none waits for more than two.
     */

    private static final long NAP_NANOS = 20_000;

    /** Tasks are short enough if they end at least this often. */
    private static final long NANOS_PER_TASK = 1_000;

    private final LongSupplier accepted;
    private final LongSupplier ended;

    // Shared without synchronization. A lost update only changes whether some worker naps.
    private long lastLook;
    private long endedAtLastLook;

    public Standby(LongSupplier accepted, LongSupplier ended) {
        this.accepted = accepted;
        this.ended = ended;
    }

    /** Tells whether tasks have ended quickly since anyone last asked. */
    boolean isWorthwhile() {
        long now = System.nanoTime();
        long total = ended.getAsLong();
        boolean quick = (total - endedAtLastLook) * NANOS_PER_TASK > now - lastLook;
        lastLook = now;
        endedAtLastLook = total;
        return quick;
    }

    void napWhileOthersKeepUp() {
        long before;
        do {
            before = accepted.getAsLong();
            LockSupport.parkNanos(this, NAP_NANOS);
        } while (isWorthwhile() && endedAtLastLook >= before);
    }
}
