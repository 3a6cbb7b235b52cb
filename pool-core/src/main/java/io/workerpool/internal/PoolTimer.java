package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One pool's alarms. They only change state, and leave users' code to {@link Callbacks}, so none can make another late.
 * The thread starts on first use, and leaves a second after the last alarm.
 */
final class PoolTimer {

    private static final long LONGEST_PARK = SECONDS.toNanos(1);

    /** Over a century, and small enough for the difference of two due times not to overflow. */
    private static final long LONGEST_DELAY = Long.MAX_VALUE / 2;

    /** Its action is run again if it runs out of memory, so it must allocate before it changes anything. */
    static final class Alarm implements Comparable<Alarm> {

        private final Runnable action;

        // Guarded by the timer.
        private long due;
        private long sequence;

        Alarm(Runnable action) {
            this.action = action;
        }

        @Override
        public int compareTo(Alarm other) {
            return due != other.due ? Long.signum(due - other.due) : Long.compare(sequence, other.sequence);
        }
    }

    // All guarded by this.
    private final NavigableSet<Alarm> alarms = new TreeSet<>();
    private @Nullable Thread thread;
    private long scheduled;
    private long parkedUntil;

    /** Returns the time, as of {@link System#nanoTime}, that is so many nanoseconds away. */
    static long dueIn(long nanos) {
        return System.nanoTime() + Math.min(nanos, LONGEST_DELAY);
    }

    /** Sets or moves an alarm. Throws what {@link Thread#start} throws. */
    synchronized void schedule(Alarm alarm, long due) {
        if (thread == null) {
            Thread started = new ServiceThread("pool-timer", true, this::run);
            started.start();
            thread = started;
        }
        cancel(alarm);
        alarm.due = due;
        alarm.sequence = ++scheduled;
        alarms.add(alarm);
        if (due - parkedUntil < 0) {
            parkedUntil = due;
            LockSupport.unpark(thread);
        }
    }

    synchronized void cancel(Alarm alarm) {
        if (alarm.sequence != 0) {
            alarms.remove(alarm);
            alarm.sequence = 0;
        }
    }

    private void run() {
        boolean wasEmpty = false;
        while (true) {
            long now = System.nanoTime();
            Alarm due = null;
            long pause = LONGEST_PARK;
            synchronized (this) {
                if (alarms.isEmpty() && wasEmpty) {
                    thread = null;
                    return;
                }
                wasEmpty = alarms.isEmpty();
                if (!wasEmpty) {
                    pause = Math.min(pause, alarms.first().due - now);
                }
                if (pause <= 0) {
                    due = alarms.first();
                    cancel(due);
                }
                parkedUntil = now + pause;
            }
            if (due != null) {
                ring(due);
            } else {
                Thread.interrupted();
                LockSupport.parkNanos(this, pause);
            }
        }
    }

    private static void ring(Alarm alarm) {
        while (true) {
            try {
                alarm.action.run();
                return;
            } catch (OutOfMemoryError passing) {
                Jvm.backOff();
            } catch (Throwable failure) {
                Log.error("A pool's timer could not do what was due", failure);
                return;
            }
        }
    }
}
