package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Allows at most so many starts in any window of time. It keeps the time of each start in the last period, since a
 * bucket of tokens would let twice as many into a window that straddles a refill.
 */
final class RateLimiter {

    /** The alarm is set again only while tasks wait, so one whose tasks have gone keeps the timer no longer than this. */
    private static final long LONGEST_ALARM_NANOS = SECONDS.toNanos(1);

    private final int starts;
    private final long period;
    private final PoolTimer timer;
    private final PoolTimer.Alarm alarm;

    // Guarded by this. The recent starts are a ring: `count` of them, beginning at `oldest`.
    private long[] times = new long[1];
    private int oldest;
    private int count;
    private boolean alarmSet;

    /** {@code signal} is run when a start that was wanted becomes possible. */
    RateLimiter(Settings.Rate rate, PoolTimer timer, Runnable signal) {
        this.starts = rate.starts();
        this.period = NANOSECONDS.convert(rate.period());
        this.timer = timer;
        this.alarm = new PoolTimer.Alarm(() -> {
            synchronized (this) {
                alarmSet = false;
            }
            signal.run();
        });
    }

    /** Tells whether a task may start now. If not, the signal comes when one may. */
    synchronized boolean allowsStart() {
        long wait = timeUntilStart();
        if (wait > 0 && !alarmSet) {
            try {
                timer.schedule(alarm, PoolTimer.dueIn(Math.min(wait, LONGEST_ALARM_NANOS)));
                alarmSet = true;
            } catch (Throwable noThread) {
                // The monitor signals the workers of a busy pool several times a second anyway.
                Log.error("Cannot time a rate limit, so tasks may start late", noThread);
            }
        }
        return wait == 0;
    }

    /** Takes an entry if a start is allowed, and counts that start. */
    synchronized @Nullable Object start(Supplier<@Nullable Object> take) {
        if (timeUntilStart() > 0) {
            return null;
        }
        // Grown first, so that running out of memory loses no entry.
        if (count == times.length) {
            long[] larger = new long[(int) Math.min(2L * count, starts)];
            Arrays.setAll(larger, index -> index < count ? times[(oldest + index) % count] : 0);
            times = larger;
            oldest = 0;
        }
        Object entry = take.get();
        if (entry != null) {
            times[(oldest + count++) % times.length] = System.nanoTime();
        }
        return entry;
    }

    synchronized int startsLeft() {
        return timeUntilStart() == 0 ? starts - count : 0;
    }

    /** Forgets the starts that no longer count. */
    synchronized long timeUntilStart() {
        long now = System.nanoTime();
        while (count > 0 && now - times[oldest] >= period) {
            oldest = (oldest + 1) % times.length;
            count--;
        }
        return count < starts ? 0 : period - (now - times[oldest]);
    }
}
