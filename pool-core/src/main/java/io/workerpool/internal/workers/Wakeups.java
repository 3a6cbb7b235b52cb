package io.workerpool.internal.workers;

import io.workerpool.internal.ordering.Brake;
import io.workerpool.internal.support.Deadline;
import io.workerpool.internal.support.PaddedLong;
import io.workerpool.internal.support.Peak;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/** The wake-up protocol: which workers are alive, which are parked, and who is looking for a task. */
@SuppressWarnings("NonAtomicVolatileUpdate") // The counts are written under the lock.
public final class Wakeups {

    /*
     * Waking a thread costs a hundred times what queueing a task does, so a submitter wakes nobody while some worker is
     * searching: woken (on its way back, or on standby) or spinning. There is at most one of each. The last to stop
     * searching takes over that duty, and wakes the next worker if tasks are left. The pool so grows, one worker after
     * another, for as long as tasks wait.
     *
     * No task is missed because both sides write first and read second, all with volatile accesses. A submitter adds
     * its task and then reads `searching` and `available`. A worker changes those and then looks at the queue.
     *
     * The worker that parked last is woken first. Its caches are warm, and the others reach their idle timeout.
     * Only the one that parked first keeps time, and passes that on when it retires: a timer makes a park dearer.
     */

    /** The worker was woken, started or put on {@link Standby}, and has not yet taken a task or parked again. */
    static final int WOKEN = 1;

    /** The worker is spinning. */
    public static final int SPINNING = 2;

    private final int minWorkers;
    private final long idleTimeout;
    private final Brake brake;
    private final BooleanSupplier hasTasks;
    private final BooleanSupplier threadStarter;

    private final PaddedLong searching = new PaddedLong();

    private final ReentrantLock lock = new ReentrantLock();
    private final Peak peak = new Peak();
    private Deque<Sleeper> parked = new ArrayDeque<>();
    private int capacity;
    private boolean closed;

    /** Workers that are parked or not yet started. Written under the lock; pairs with the read in signal(). */
    private volatile int available;

    /** Written under the lock. Volatile: pairs with the state in Lifecycle.tryTerminate(). */
    private volatile int alive;

    /** {@code threadStarter} starts a worker that is {@link #WOKEN}, or returns false. */
    public Wakeups(
            int capacity,
            int minWorkers,
            long idleTimeout,
            Brake brake,
            BooleanSupplier hasTasks,
            BooleanSupplier threadStarter) {
        this.capacity = capacity;
        this.minWorkers = minWorkers;
        this.idleTimeout = idleTimeout;
        this.brake = brake;
        this.hasTasks = hasTasks;
        this.threadStarter = threadStarter;
        this.available = capacity;
    }

    public int alive() {
        return alive;
    }

    /** Sees to it that a worker looks at the queue, if one is free to. Returns false if a thread failed to start. */
    public boolean signal() {
        return available == 0 || searching.get() != 0 || wakeOne();
    }

    /** Returns false if another worker is spinning already. */
    public boolean startSpinning() {
        return (searching.get() & SPINNING) == 0 && (searching.setBits(SPINNING) & SPINNING) == 0;
    }

    /** Makes the caller the one that is {@link #WOKEN}, if there is none and another worker is spinning. */
    boolean standBy() {
        return searching.get() == SPINNING && searching.compareAndSet(SPINNING, SPINNING | WOKEN);
    }

    /** Makes the caller, which has no role, the one that is {@link #WOKEN}, if there is none. */
    boolean stepAside() {
        return (searching.setBits(WOKEN) & WOKEN) == 0;
    }

    /** Gives up the caller's roles, and passes the search on if tasks are left. */
    void stopSearching(int roles) {
        if (searching.clearBits(roles) == roles && available > 0) {
            wakeOne();
        }
    }

    /** Gives up the caller's roles and parks it. Returns true when it is {@link #WOKEN}, false when it has retired. */
    public boolean park(int roles) {
        Sleeper sleeper = new Sleeper(Deadline.after(idleTimeout));
        lock.lock();
        try {
            parked.addLast(sleeper);
            sleeper.dismissed = closed;
            retireSurplus();
            appointTimekeeper();
        } finally {
            lock.unlock();
        }
        stopSearching(roles);
        return sleep(sleeper);
    }

    /** Counts a worker that the caller starts ahead of demand. Returns false at capacity, or once closed. */
    public boolean reserve() {
        lock.lock();
        try {
            if (closed || !tryGrow()) {
                return false;
            }
            if (alive == minWorkers + 1) {
                // Their time as the minimum does not count, or one would retire at once and undo the warm-up.
                parked.forEach(sleeper -> sleeper.deadline = Deadline.after(idleTimeout));
            }
            appointTimekeeper();
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** Forgets a worker that left without parking, or never started. The caller should then signal. */
    public void forget(int roles) {
        lock.lock();
        try {
            alive--;
            recount();
        } finally {
            lock.unlock();
        }
        searching.clearBits(roles);
    }

    /** Parked workers beyond the new capacity retire now, and busy ones when they park. The caller then signals. */
    public void resize(int newCapacity) {
        lock.lock();
        try {
            capacity = newCapacity;
            retireSurplus();
            appointTimekeeper();
        } finally {
            lock.unlock();
        }
    }

    /** Retires the parked workers, and from now on each one that would park. */
    public void close() {
        lock.lock();
        try {
            closed = true;
            for (Sleeper sleeper : parked) {
                sleeper.dismissed = true;
                sleeper.unpark();
            }
        } finally {
            lock.unlock();
        }
    }

    private boolean wakeOne() {
        boolean mayGrow = true;
        while (available > 0 && hasTasks.getAsBoolean() && searching.compareAndSet(0, WOKEN)) {
            Sleeper sleeper;
            boolean grown;
            lock.lock();
            try {
                sleeper = parked.pollLast();
                if (sleeper != null) {
                    available--;
                    sleeper.woken = true;
                }
                grown = sleeper == null && mayGrow && hasTasks.getAsBoolean() && tryGrow();
                if (sleeper == null && !grown) {
                    // Under the lock, so that a worker that parks next sees that nobody searches.
                    searching.clearBits(WOKEN);
                }
            } finally {
                lock.unlock();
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

    private void retireSurplus() {
        while (alive > capacity && !parked.isEmpty()) {
            Sleeper sleeper = parked.removeFirst();
            retire(sleeper);
            sleeper.unpark();
        }
        recount();
    }

    private void retire(Sleeper sleeper) {
        alive--;
        sleeper.retired = true;
        if (peak.isFarAbove(alive)) {
            parked = new ArrayDeque<>(parked);
        }
    }

    private void recount() {
        if (brake.hasTooManyWorkers() != (alive > capacity)) {
            brake.setTooManyWorkers(alive > capacity);
        }
        available = parked.size() + Math.max(0, capacity - alive);
    }

    private boolean sleep(Sleeper sleeper) {
        while (!sleeper.woken && !sleeper.retired) {
            // An interrupt means nothing to an idle worker, but would keep it from parking.
            Thread.interrupted();
            if (sleeper.dismissed || (sleeper.keepsTime && sleeper.deadline.hasPassed())) {
                tryRetire(sleeper);
            } else if (sleeper.keepsTime) {
                LockSupport.parkNanos(this, sleeper.deadline.remaining());
            } else {
                LockSupport.park(this);
            }
        }
        return sleeper.woken;
    }

    /** A retired worker's place is as available as a parked worker's, so submitters cannot race with this. */
    private void tryRetire(Sleeper sleeper) {
        lock.lock();
        try {
            if (sleeper.woken || sleeper.retired || (alive <= minWorkers && !closed)) {
                sleeper.keepsTime = false;
                return;
            }
            parked.removeFirstOccurrence(sleeper);
            retire(sleeper);
            appointTimekeeper();
        } finally {
            lock.unlock();
        }
    }

    private void appointTimekeeper() {
        Sleeper oldest = parked.peekFirst();
        if (oldest != null && !oldest.keepsTime && alive > minWorkers) {
            oldest.keepsTime = true;
            oldest.unpark();
        }
    }

    private static final class Sleeper {

        final Thread thread = Thread.currentThread();

        // Written under the lock, before the unpark. Volatile: pairs with the reads in sleep().
        volatile boolean woken;
        volatile boolean dismissed;
        volatile boolean keepsTime;
        volatile boolean retired;
        volatile Deadline deadline;

        Sleeper(Deadline deadline) {
            this.deadline = deadline;
        }

        void unpark() {
            if (thread != Thread.currentThread()) {
                LockSupport.unpark(thread);
            }
        }
    }
}
