package io.workerpool.internal.lifecycle;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.workerpool.internal.support.Log;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * One pool's hold on the JVM. Workers are daemons, so a single ordinary thread, shared by all pools, lives while any of
 * them has work. It finds that out by looking, which costs a task one read of a flag.
 */
public final class KeepAlive {

    /** The pool, as that thread sees it. */
    public interface Client {

        long tasksEverAccepted();

        boolean hasWork();

        /** Called on every round while the pool is held: for stuck tasks, failed starts and memory to give back. */
        void tend();
    }

    private static final long ROUND_NANOS = MILLISECONDS.toNanos(200);

    private static final ReentrantLock LOCK = new ReentrantLock();
    private static final Set<KeepAlive> HOLDERS = new LinkedHashSet<>();

    private final Client client;
    private long acceptedLastRound = -1;
    private boolean idleLastRound;

    /**
     * Volatile: pairs with the taking of room. A submitter takes room and then reads this, and release() clears this
     * and then looks for work; otherwise the JVM could exit under an accepted task.
     */
    private volatile boolean held;

    public KeepAlive(Client client) {
        this.client = client;
    }

    /** Called after a task has taken room. Throws what {@link Thread#start} throws. */
    public void hold() {
        if (!held) {
            acquire();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // It only undoes what the thread inherits.
    private void acquire() {
        LOCK.lock();
        try {
            if (HOLDERS.isEmpty()) {
                Thread thread = new Thread(null, KeepAlive::keep, "pool-keep-alive", 0, false);
                thread.setDaemon(false);
                thread.setPriority(Thread.NORM_PRIORITY);
                thread.setContextClassLoader(null);
                thread.start();
            }
            HOLDERS.add(this);
            held = true;
        } finally {
            LOCK.unlock();
        }
    }

    private static void keep() {
        boolean needed = true;
        while (needed) {
            Thread.interrupted();
            LockSupport.parkNanos(ROUND_NANOS);
            try {
                needed = round();
            } catch (LinkageError undeployed) {
                // The application's class loader has been closed, so every later round would fail too.
                releaseAll();
                return;
            } catch (Throwable failure) {
                // Most likely memory is short. Leaving now would let the JVM exit under the pools' work.
                Log.error("Could not check on the pools; trying again", failure);
            }
        }
    }

    /** A pool that does get another task starts a new thread. */
    private static void releaseAll() {
        LOCK.lock();
        try {
            for (KeepAlive holder : HOLDERS) {
                holder.held = false;
            }
            HOLDERS.clear();
        } finally {
            LOCK.unlock();
        }
    }

    /** Returns false once no pool is left. The next holder then starts a new thread. */
    private static boolean round() {
        List<KeepAlive> holders;
        LOCK.lock();
        try {
            holders = List.copyOf(HOLDERS);
        } finally {
            LOCK.unlock();
        }
        holders.forEach(holder -> holder.client.tend());
        LOCK.lock();
        try {
            HOLDERS.removeIf(KeepAlive::release);
            return !HOLDERS.isEmpty();
        } finally {
            LOCK.unlock();
        }
    }

    /** Lets go only after a whole round without a task, so that a trickle does not restart the thread. */
    private boolean release() {
        long before = acceptedLastRound;
        acceptedLastRound = client.tasksEverAccepted();
        boolean wasIdle = idleLastRound;
        idleLastRound = !client.hasWork();
        if (before != acceptedLastRound || !wasIdle || !idleLastRound) {
            return false;
        }
        held = false;
        if (client.hasWork()) {
            held = true;
        }
        return !held;
    }
}
