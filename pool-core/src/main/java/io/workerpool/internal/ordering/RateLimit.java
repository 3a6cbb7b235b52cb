package io.workerpool.internal.ordering;

import io.workerpool.internal.support.Log;
import io.workerpool.internal.support.Timer;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Allows at most so many starts in any window of time. It keeps the time of each start in the last period, since a
 * bucket of tokens would let twice as many into a window that straddles a refill.
 */
public final class RateLimit {

    /** An alarm is set again only while tasks wait, so one whose tasks have gone keeps the pool no longer than this. */
    private static final long LONGEST_ALARM_NANOS = 1_000_000_000;

    /** Fewer times than this are not worth waking an idle pool's timer for. */
    private static final int MANY_STARTS = 4096;

    private final int starts;
    private final long period;
    private final Timer timer;
    private final Runnable signal;

    private final ReentrantLock lock = new ReentrantLock();
    private Deque<Long> recentStarts = new ArrayDeque<>();
    private boolean alarmSet;
    private boolean trimSet;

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

    /** Lets go of the times that no longer count. If many still do, it comes back for them, as no task may. */
    void trim() {
        lock.lock();
        try {
            forgetOldStarts(System.nanoTime());
            if (recentStarts.size() < MANY_STARTS) {
                recentStarts = new ArrayDeque<>(recentStarts);
            } else if (!trimSet) {
                setTrim();
            }
        } finally {
            lock.unlock();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It holds the pool weakly, so it need not be cancelled.
    private void setTrim() {
        WeakReference<RateLimit> weakly = new WeakReference<>(this);
        try {
            timer.schedule(period, () -> Optional.ofNullable(weakly.get()).ifPresent(RateLimit::trimAgain));
            trimSet = true;
        } catch (Throwable noThread) {
            // The next start lets go of them instead.
        }
    }

    private void trimAgain() {
        lock.lock();
        try {
            trimSet = false;
            trim();
            // The tail of a burst may be too short to set a trim by itself.
            if (!trimSet && !recentStarts.isEmpty()) {
                setTrim();
            }
        } finally {
            lock.unlock();
        }
    }

    private long timeUntilStart() {
        long now = System.nanoTime();
        forgetOldStarts(now);
        return recentStarts.size() < starts ? 0 : period - (now - recentStarts.element());
    }

    private void forgetOldStarts(long now) {
        while (!recentStarts.isEmpty() && now - recentStarts.element() >= period) {
            recentStarts.remove();
        }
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
