package io.workerpool.internal.ordering;

import io.workerpool.internal.support.Log;
import io.workerpool.internal.support.Timer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Allows at most so many starts in any window of time. It keeps the time of each start in the last period, since a
 * bucket of tokens would let twice as many into a window that straddles a refill.
 */
public final class RateLimit {

    /** An alarm is set again only while tasks wait, so one whose tasks have gone keeps the pool no longer than this. */
    private static final long LONGEST_ALARM_NANOS = 1_000_000_000;

    private final int starts;
    private final long period;
    private final Timer timer;
    private final Runnable signal;

    private final ReentrantLock lock = new ReentrantLock();
    private final Deque<Long> recentStarts = new ArrayDeque<>();
    private boolean alarmSet;

    /** {@code signal} is run when a start that was wanted becomes possible. */
    public RateLimit(int starts, long period, Timer timer, Runnable signal) {
        this.starts = starts;
        this.period = period;
        this.timer = timer;
        this.signal = signal;
    }

    /** Tells whether a task may start now. If not, the signal comes when one may. */
    boolean allowsStart() {
        lock.lock();
        try {
            long wait = timeUntilStart();
            if (wait > 0 && !alarmSet) {
                setAlarm(wait);
            }
            return wait == 0;
        } finally {
            lock.unlock();
        }
    }

    @Nullable
    Object poll(Lanes lanes) {
        lock.lock();
        try {
            Object entry = timeUntilStart() == 0 ? lanes.poll() : null;
            if (entry != null) {
                recentStarts.add(System.nanoTime());
            }
            return entry;
        } finally {
            lock.unlock();
        }
    }

    /** Counts a start and returns zero, or returns the nanoseconds until one is allowed. */
    long tryStart() {
        lock.lock();
        try {
            long wait = timeUntilStart();
            if (wait == 0) {
                recentStarts.add(System.nanoTime());
            }
            return wait;
        } finally {
            lock.unlock();
        }
    }

    int startsLeft() {
        lock.lock();
        try {
            return timeUntilStart() == 0 ? starts - recentStarts.size() : 0;
        } finally {
            lock.unlock();
        }
    }

    private long timeUntilStart() {
        long now = System.nanoTime();
        while (!recentStarts.isEmpty() && now - recentStarts.element() >= period) {
            recentStarts.remove();
        }
        return recentStarts.size() < starts ? 0 : period - (now - recentStarts.element());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // An alarm that is no longer needed soon rings.
    private void setAlarm(long wait) {
        try {
            timer.schedule(Math.min(wait, LONGEST_ALARM_NANOS), this::ring);
            alarmSet = true;
        } catch (Throwable noThread) {
            // A pool with work signals its workers several times a second anyway.
            Log.error("Cannot time a rate limit, so tasks may start late", noThread);
        }
    }

    private void ring() {
        lock.lock();
        try {
            alarmSet = false;
        } finally {
            lock.unlock();
        }
        signal.run();
    }
}
