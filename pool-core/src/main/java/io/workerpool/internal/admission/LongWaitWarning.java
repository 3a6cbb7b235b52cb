package io.workerpool.internal.admission;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.workerpool.internal.support.Deadline;
import io.workerpool.internal.support.Log;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Logs a submitter that has waited long, since its pool may be in a deadlock that it cannot see. A wait warns once,
 * and a crowd of waiters that began together shares one warning.
 */
final class LongWaitWarning {

    private static final long LONG_WAIT = SECONDS.toNanos(10);

    private final Admission.Status status;
    private final AtomicLong lastLogged = new AtomicLong(System.nanoTime() - LONG_WAIT);

    LongWaitWarning(Admission.Status status) {
        this.status = status;
    }

    Timer timer(Deadline wait) {
        return new Timer(wait);
    }

    private void log() {
        long last = lastLogged.get();
        long now = System.nanoTime();
        if (now - last >= LONG_WAIT && lastLogged.compareAndSet(last, now)) {
            Log.warning("Thread '" + Thread.currentThread().getName() + "' has waited " + Deadline.describe(LONG_WAIT)
                    + " for room in pool '" + status.name() + "' (" + status.describeCounts() + ")."
                    + status.describeWorkers());
        }
    }

    /** The warning of one wait. */
    final class Timer {

        private final Deadline wait;
        private boolean done;

        private Timer(Deadline wait) {
            this.wait = wait;
        }

        /** Warns if it is time, and returns the nanoseconds until it will be. */
        long check() {
            if (!done) {
                long remaining = LONG_WAIT - wait.elapsed();
                if (remaining > 0) {
                    return remaining;
                }
                done = true;
                log();
            }
            return Deadline.UNLIMITED;
        }
    }
}
