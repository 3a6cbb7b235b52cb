package io.workerpool.internal;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The wake-up protocol: which workers are alive, which are parked, and who is looking for a task. */
@SuppressWarnings("NonAtomicVolatileUpdate") // The counts are written under the lock.
final class IdleWorkers {

    /*
     * Waking a thread costs a hundred times what queueing a task does, so a submitter wakes nobody while some worker is
     * searching: woken and on its way, or spinning. There is at most one of each. The last to stop searching takes over
     * that duty, and wakes the next worker if tasks are left. The pool so grows, one worker after another, for as long
     * as tasks wait.
     *
     * No task is missed because both sides write first and read second, all with volatile accesses. A submitter adds
     * its task and then reads `searching` and `available`. A worker changes those and then looks at the queue.
     *
     * The worker that parked last is woken first. Its caches are warm, and the others reach their idle timeout.
     * Only the one that parked first keeps time, and passes that on when it retires: a timer makes a park dearer.
     *
     * Nothing here allocates, so a full heap cannot leave a step half done.
     */

    /** The worker was woken or started, and has not yet taken a task or parked again. */
    static final int WOKEN = 1;

    /** The worker is spinning. */
    static final int SPINNING = 2;

    /** A worker's entry in the list of those that are parked. It is used again for each park. */
    static final class Sleeper {

        // Guarded by the lock.
        private @Nullable Thread thread;
        private @Nullable Sleeper earlier;
        private @Nullable Sleeper later;

        // Written under the lock, before the unpark. Volatile: pairs with the reads in sleep().
        private volatile boolean woken;
        private volatile boolean retired;
        private volatile boolean keepsTime;
        private volatile long since;

        private void unpark() {
            if (!Thread.currentThread().equals(thread)) {
                LockSupport.unpark(thread);
            }
        }
    }

    private final int minWorkers;
    private final long idleTimeout;
    private final JobQueue.Gate gate;
    private final BooleanSupplier hasTasks;
    private final BooleanSupplier threadStarter;
    private final PaddedLong searching = new PaddedLong();

    // Guarded by this.
    private @Nullable Sleeper oldest;
    private @Nullable Sleeper newest;
    private int parked;
    private int capacity;
    private boolean closed;

    /** Workers that are parked or not yet started. Written under the lock; pairs with the read in signal(). */
    private volatile int available;

    /** Written under the lock. Volatile: pairs with the state in Lifecycle.tryTerminate(). */
    private volatile int alive;

    /** {@code threadStarter} starts a worker that is {@link #WOKEN}, or returns false. */
    IdleWorkers(
            int capacity,
            int minWorkers,
            long idleTimeout,
            JobQueue.Gate gate,
            BooleanSupplier hasTasks,
            BooleanSupplier threadStarter) {
        this.capacity = capacity;
        this.minWorkers = minWorkers;
        this.idleTimeout = idleTimeout;
        this.gate = gate;
        this.hasTasks = hasTasks;
        this.threadStarter = threadStarter;
        this.available = capacity;
    }

    int alive() {
        return alive;
    }

    /** Tells whether a worker is parked, or could be started. */
    boolean hasAvailable() {
        return available > 0;
    }

    /** Sees to it that a worker looks at the queue, if one is free to. Returns false if a thread failed to start. */
    boolean signal() {
        return available == 0 || searching.get() != 0 || wakeOne();
    }

    /** Returns false if another worker is spinning already. */
    boolean startSpinning() {
        return (searching.get() & SPINNING) == 0 && (searching.changeBits(SPINNING, 0) & SPINNING) == 0;
    }

    /** Gives up the caller's roles, and passes the search on if tasks are left. */
    void stopSearching(int roles) {
        if (searching.changeBits(0, roles) == roles && available > 0) {
            wakeOne();
        }
    }

    /** Gives up the caller's roles and parks it. Returns true when it is {@link #WOKEN}, false when it has retired. */
    boolean park(Sleeper sleeper, int roles) {
        sleeper.woken = false;
        sleeper.keepsTime = false;
        sleeper.since = System.nanoTime();
        synchronized (this) {
            sleeper.thread = Thread.currentThread();
            link(sleeper);
            retireSurplus();
        }
        stopSearching(roles);
        return sleep(sleeper);
    }

    /** Counts a worker that the caller starts ahead of demand. Returns false at capacity, or once closed. */
    synchronized boolean reserve() {
        if (closed || !tryGrow()) {
            return false;
        }
        if (alive == minWorkers + 1) {
            // Their time as the minimum does not count, or one would retire at once and undo the warm-up.
            for (Sleeper sleeper = oldest; sleeper != null; sleeper = sleeper.later) {
                sleeper.since = System.nanoTime();
            }
        }
        appointTimekeeper();
        return true;
    }

    /** Forgets a worker that left without parking, or never started. The caller should then signal. */
    void forget(int roles) {
        synchronized (this) {
            alive--;
            recount();
        }
        searching.changeBits(0, roles);
    }

    /** Parked workers beyond the new capacity retire now, and busy ones when they park. The caller then signals. */
    synchronized void resize(int newCapacity) {
        capacity = newCapacity;
        retireSurplus();
    }

    /** Retires the parked workers, and from now on each one that would park. */
    synchronized void close() {
        closed = true;
        retireSurplus();
    }

    private boolean wakeOne() {
        boolean mayGrow = true;
        while (available > 0 && hasTasks.getAsBoolean() && searching.compareAndSet(0, WOKEN)) {
            Sleeper sleeper;
            boolean grown;
            synchronized (this) {
                sleeper = newest;
                if (sleeper != null) {
                    unlink(sleeper);
                    available--;
                    sleeper.woken = true;
                }
                grown = sleeper == null && mayGrow && hasTasks.getAsBoolean() && tryGrow();
                if (sleeper == null && !grown) {
                    // Under the lock, so that a worker that parks next sees that nobody searches.
                    searching.changeBits(0, WOKEN);
                }
            }
            if (sleeper != null) {
                sleeper.unpark();
                return true;
            }
            if (!mayGrow) {
                break;
            }
            if (grown) {
                if (threadStarter.getAsBoolean()) {
                    return true;
                }
                // A worker that parked meanwhile relied on the one that failed, so go round once more.
                forget(WOKEN);
                mayGrow = false;
            }
        }
        return mayGrow;
    }

    private boolean tryGrow() {
        if (alive >= capacity) {
            return false;
        }
        alive++;
        available--;
        return true;
    }

    /** A retired worker's place is as available as a parked worker's, so submitters cannot race with this. */
    private void retireSurplus() {
        while (oldest != null && (closed || alive > capacity)) {
            retire(oldest);
        }
        recount();
        appointTimekeeper();
    }

    private void retire(Sleeper sleeper) {
        unlink(sleeper);
        alive--;
        sleeper.retired = true;
        sleeper.unpark();
    }

    private void recount() {
        if (gate.tooManyWorkers != (alive > capacity)) {
            gate.tooManyWorkers = alive > capacity;
        }
        available = parked + Math.max(0, capacity - alive);
    }

    private boolean sleep(Sleeper sleeper) {
        while (!sleeper.woken && !sleeper.retired) {
            // An interrupt means nothing to an idle worker, but would keep it from parking.
            Thread.interrupted();
            if (!sleeper.keepsTime) {
                LockSupport.park(this);
                continue;
            }
            long remaining = idleTimeout - (System.nanoTime() - sleeper.since);
            if (remaining > 0) {
                LockSupport.parkNanos(this, remaining);
            } else {
                retireIfStillIdle(sleeper);
            }
        }
        return sleeper.woken;
    }

    private synchronized void retireIfStillIdle(Sleeper sleeper) {
        if (sleeper.woken || sleeper.retired || alive <= minWorkers) {
            sleeper.keepsTime = false;
        } else {
            retire(sleeper);
            appointTimekeeper();
        }
    }

    private void appointTimekeeper() {
        if (oldest != null && !oldest.keepsTime && alive > minWorkers) {
            oldest.keepsTime = true;
            oldest.unpark();
        }
    }

    private void link(Sleeper sleeper) {
        sleeper.earlier = newest;
        if (newest == null) {
            oldest = sleeper;
        } else {
            newest.later = sleeper;
        }
        newest = sleeper;
        parked++;
    }

    private void unlink(Sleeper sleeper) {
        if (sleeper.earlier == null) {
            oldest = sleeper.later;
        } else {
            sleeper.earlier.later = sleeper.later;
        }
        if (sleeper.later == null) {
            newest = sleeper.earlier;
        } else {
            sleeper.later.earlier = sleeper.earlier;
        }
        sleeper.earlier = null;
        sleeper.later = null;
        parked--;
    }
}
