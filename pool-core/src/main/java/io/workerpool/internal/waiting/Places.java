package io.workerpool.internal.waiting;

import io.workerpool.internal.support.Peak;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;

/** One pool's places to run tasks in, and which of them are taken up by waiting. */
public final class Places implements Obstacle {

    /** What giving way needs from the pool. */
    public interface Host {

        String name();

        int capacity();

        /** Returns the workers alive, which after a shrink may be more than the capacity. */
        int workers();

        boolean isPaused();

        boolean usesKeys();

        /** Tells whether at most that many runners are busy, and every other task is held back by its key. */
        boolean holdsOnly(int runners);

        /** Starts a thread that runs the spare, or returns false. */
        boolean start(Spare spare);
    }

    final Host host;

    // Guarded by the lock in Deadlocks.
    final Peak mostWaiting = new Peak();
    Set<Runner> waiting = new LinkedHashSet<>();
    int waitingSpares;
    int spares;

    private final LongAdder gaveWay = new LongAdder();

    public Places(Host host) {
        this.host = host;
    }

    public void countGivingWay() {
        gaveWay.increment();
    }

    public long timesGivenWay() {
        return gaveWay.sum();
    }

    /** Tells whether every running task waits and nothing else can start. */
    public boolean isStalled() {
        Deadlocks.LOCK.lock();
        try {
            // A paused pool moves again when it is resumed, and giving way must not do that in its stead.
            if (host.isPaused()) {
                return false;
            }
            int places = Math.max(host.capacity(), host.workers());
            if (waiting.isEmpty() || waitingSpares < spares || (waiting.size() < places && !host.usesKeys())) {
                return false;
            }
            // Spares and tasks behind a key hold room too, so they can fill a pool in which a worker has nothing to do.
            return waiting.size() - waitingSpares >= places || host.holdsOnly(waiting.size());
        } finally {
            Deadlocks.LOCK.unlock();
        }
    }
}
