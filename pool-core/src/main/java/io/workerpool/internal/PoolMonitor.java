package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One thread that looks after every pool that has work. It keeps the JVM alive, since workers are daemons. It also
 * finds stuck tasks and waits on plain futures, and starts the workers that could not be started before. It learns all
 * that by looking, which costs a task one read of a flag. No passing error ends it.
 */
final class PoolMonitor {

    private static final long ROUND_NANOS = MILLISECONDS.toNanos(200);

    /** While tasks have children, it also looks for a deadlock between the rounds, less and less often. */
    private static final long SHORTEST_PAUSE = MILLISECONDS.toNanos(1);

    private static final long LONGEST_PAUSE = MILLISECONDS.toNanos(16);

    /** Guarded by itself. */
    private static final Set<PoolMonitor> WATCHED = new LinkedHashSet<>();

    // Volatile: lookSoon() writes the flag and reads the thread, which clears the flag before it looks.
    private static volatile @Nullable Thread thread;
    private static volatile boolean urgent;

    final RunningTasks runningTasks;

    private final Engine engine;
    private final AtomicInteger parents = new AtomicInteger();
    private long acquiredLastRound = -1;
    private boolean idleLastRound;

    /**
     * Volatile: pairs with the acquiring of a permit. A submitter acquires one and then reads this, and release()
     * clears this and then looks for work; otherwise the JVM could exit under an accepted task.
     */
    private volatile boolean watched;

    /** Volatile: pairs with hasWork() on the monitor's thread. */
    private volatile boolean abandoned;

    PoolMonitor(Engine engine) {
        this.engine = engine;
        this.runningTasks = new RunningTasks(engine);
    }

    /** Called after a task has got its permit. Throws what {@link Thread#start} throws. */
    void watch() {
        if (watched) {
            return;
        }
        synchronized (WATCHED) {
            if (thread == null) {
                Thread started = new ServiceThread("pool-monitor", false, PoolMonitor::run);
                started.start();
                thread = started;
            }
            WATCHED.add(this);
            watched = true;
        }
    }

    /** Lets the JVM exit under tasks that ignored their interrupt. */
    void abandon() {
        abandoned = true;
    }

    /** Called when a running task has submitted a child that it might wait for. */
    void parentStarted() {
        parents.incrementAndGet();
        lookSoon();
    }

    void parentEnded() {
        parents.decrementAndGet();
    }

    static void lookSoon() {
        if (!urgent) {
            urgent = true;
            LockSupport.unpark(thread);
        }
    }

    private static void run() {
        Throwable unlogged = null;
        while (true) {
            try {
                // Not in the handler, where even the message could fail for want of memory.
                if (unlogged instanceof NoClassDefFoundError && unlogged.getCause() instanceof ClassNotFoundException) {
                    // The application's class loader has been closed, so every later round would fail too.
                    releaseAll();
                    return;
                } else if (unlogged != null) {
                    Log.error("Could not check on the pools; trying again", unlogged);
                }
                makeRounds();
                return;
            } catch (Throwable failure) {
                // Leaving now would let the JVM exit under the pools' work.
                unlogged = failure instanceof OutOfMemoryError ? null : failure;
                Jvm.backOff();
            }
        }
    }

    /** Returns once no pool has work. */
    private static void makeRounds() {
        long lastRound = System.nanoTime();
        long pause = ROUND_NANOS;
        while (true) {
            Thread.interrupted();
            if (!urgent) {
                LockSupport.parkNanos(Math.min(pause, ROUND_NANOS - (System.nanoTime() - lastRound)));
            }
            if (urgent) {
                // This gives the parent time to block, and bounds what a stream of parents can cost.
                LockSupport.parkNanos(SHORTEST_PAUSE);
                urgent = false;
                pause = SHORTEST_PAUSE;
            }
            boolean isRound = System.nanoTime() - lastRound >= ROUND_NANOS;
            if (isRound) {
                lastRound = System.nanoTime();
                if (!releaseIdlePools()) {
                    return;
                }
            }
            pause = lookAtAll(isRound) ? Math.min(2 * pause, LONGEST_PAUSE) : ROUND_NANOS;
        }
    }

    /** Returns whether any task has children. */
    private static boolean lookAtAll(boolean isRound) {
        PoolMonitor[] pools;
        synchronized (WATCHED) {
            pools = WATCHED.toArray(new PoolMonitor[0]);
        }
        boolean anyParent = false;
        for (PoolMonitor pool : pools) {
            if (pool.parents.get() > 0) {
                anyParent = true;
                pool.compensate();
            }
            if (isRound) {
                pool.makeRound();
            }
        }
        return anyParent;
    }

    private void compensate() {
        if (!engine.mustNotStartThreads()) {
            engine.compensation.startIfStalled();
        } else if (engine.compensation.isStalled()) {
            engine.callbacks.execute(engine.compensation::startIfStalled);
        }
    }

    private void makeRound() {
        if (engine.workers.idle.hasAvailable() && engine.queue.hasReadyEntry()) {
            engine.signal();
        }
        runningTasks.lookForStuckTasks();
    }

    /** Returns false once no pool is left. The next one then starts a new thread. */
    private static boolean releaseIdlePools() {
        synchronized (WATCHED) {
            for (Iterator<PoolMonitor> pools = WATCHED.iterator(); pools.hasNext(); ) {
                if (pools.next().release()) {
                    pools.remove();
                }
            }
            if (WATCHED.isEmpty()) {
                thread = null;
            }
            return thread != null;
        }
    }

    /** A pool that does get another task starts a new thread. */
    private static void releaseAll() {
        synchronized (WATCHED) {
            for (PoolMonitor pool : WATCHED) {
                pool.watched = false;
            }
            WATCHED.clear();
            thread = null;
        }
    }

    /** Lets go only after a whole round without a task, so that a trickle does not restart the thread. */
    private boolean release() {
        long before = acquiredLastRound;
        acquiredLastRound = engine.permits.everAcquired();
        boolean wasIdle = idleLastRound;
        idleLastRound = !hasWork();
        if (before != acquiredLastRound || !wasIdle || !idleLastRound) {
            return false;
        }
        watched = false;
        if (!abandoned && engine.permits.everAcquired() != before) {
            watched = true;
        }
        return !watched;
    }

    private boolean hasWork() {
        boolean hasWork = !engine.permits.noneInUse();
        for (Worker worker : engine.workers.all()) {
            hasWork |= Worker.isBusy(worker.steps());
        }
        return hasWork && !abandoned;
    }
}
