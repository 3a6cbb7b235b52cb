package io.workerpool.internal.outcome;

import io.workerpool.internal.support.Deadline;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Times the attempts of one runner. Setting and cancelling an alarm for each would cost more than a short task does. So
 * one alarm stands for as long as the runner is at work, and when it rings for an attempt that has long ended, it is
 * set again for the present one.
 */
public final class RunClock {

    private record Attempt(Deadline deadline, Runnable onTimeout) {}

    private record Alarm(Deadline deadline, Future<?> scheduled) {}

    private final Outcomes outcomes;
    private final ReentrantLock lock = new ReentrantLock();

    // Volatile: watch() writes the attempt and reads the alarm, and ring() does the reverse, so no attempt is untimed.
    private final AtomicReference<@Nullable Attempt> attempt = new AtomicReference<>();
    private volatile @Nullable Alarm alarm;

    public RunClock(Outcomes outcomes) {
        this.outcomes = outcomes;
    }

    /** Called when the runner parks or leaves, so that an idle pool has no timer. */
    public void rest() {
        if (alarm != null) {
            reset();
        }
    }

    void watch(long limit, Runnable onTimeout) {
        Deadline deadline = Deadline.after(limit);
        attempt.set(new Attempt(deadline, onTimeout));
        Alarm set = alarm;
        if (set == null || set.deadline.limit() - (deadline.start() - set.deadline.start()) > limit) {
            reset();
        }
    }

    void stopWatching() {
        // Release: pairs with the reads below. A late one is harmless, as the task checks which attempt timed out.
        attempt.setRelease(null);
    }

    private void ring() {
        Attempt running = attempt.get();
        boolean due = running != null && running.deadline.hasPassed() && attempt.compareAndSet(running, null);
        reset();
        if (running != null && due) {
            running.onTimeout.run();
        }
    }

    /** Sets the alarm for the present attempt, or clears it if there is none. */
    private void reset() {
        lock.lock();
        try {
            Alarm old = alarm;
            alarm = null;
            if (old != null) {
                old.scheduled.cancel(false);
            }
            Attempt running = attempt.get();
            if (running != null) {
                alarm = new Alarm(running.deadline, outcomes.timer.schedule(running.deadline.remaining(), this::ring));
            }
        } finally {
            lock.unlock();
        }
    }
}
