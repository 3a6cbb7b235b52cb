package io.workerpool.internal;

import io.workerpool.Priority;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' code on behalf of one pool's timer and of the monitor, which must never wait for it. It is a pool itself,
 * built on first use, that grows only while callbacks wait and shrinks a second later.
 */
final class Callbacks {

    private static final String NAME = "pool-timer-callbacks";
    private static final int MOST_THREADS = 1024;

    private final WorkerThreads owners;

    /** Written under this. Volatile: pairs with the read in pool(). */
    private volatile @Nullable Engine pool;

    Callbacks(WorkerThreads owners) {
        this.owners = owners;
    }

    /** Never fails: the caller has already made the change that the callback tells of. */
    void execute(Runnable callback) {
        boolean hasPermit = false;
        while (true) {
            try {
                Engine engine = getOrCreate();
                if (!hasPermit) {
                    engine.permits.acquireReserved();
                    hasPermit = true;
                }
                engine.monitor.watch();
                engine.queue.offer(callback, null, Priority.NORMAL);
                engine.signal();
                return;
            } catch (OutOfMemoryError passing) {
                Jvm.backOff();
            }
        }
    }

    /** Returns null if there has never been a callback. */
    @Nullable
    Engine pool() {
        return pool;
    }

    private synchronized Engine getOrCreate() {
        Engine known = pool;
        if (known == null) {
            known = new Engine(Settings.internal(NAME, MOST_THREADS), owners.alike(NAME));
            pool = known;
        }
        return known;
    }
}
