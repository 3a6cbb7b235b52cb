package io.workerpool.internal;

import org.jspecify.annotations.Nullable;

/**
 * Times the attempts of one worker. Setting and cancelling an alarm for each would cost more than a short task does. So
 * one alarm stands for as long as the worker is busy, and when it rings for an attempt that has long ended, it is set
 * again for the present one.
 */
final class RunClock {

    private final PoolTimer timer;
    private final PoolTimer.Alarm alarm = new PoolTimer.Alarm(this::ring);

    /** Published by the write of the job. */
    private long due;

    // Volatile: start() writes the job and reads the alarm's state, and reset() does the reverse, so none is untimed.
    private volatile @Nullable Job job;
    private volatile boolean alarmSet;
    private volatile long alarmDue;

    RunClock(PoolTimer timer) {
        this.timer = timer;
    }

    void start(Job running, long limit) {
        due = PoolTimer.dueIn(limit);
        job = running;
        if (!alarmSet || due - alarmDue < 0) {
            reset();
        }
    }

    void stop() {
        job = null;
    }

    /** Called while that job is locked, so its worker cannot start another. */
    boolean stopIfOverdue(Job locked) {
        boolean overdue = job == locked && due - System.nanoTime() <= 0;
        if (overdue) {
            stop();
        }
        return overdue;
    }

    /** Called when the worker parks or leaves, so that an idle pool has no timer. */
    void rest() {
        if (alarmSet) {
            reset();
        }
    }

    private void ring() {
        Job running = job;
        if (running != null && due - System.nanoTime() <= 0) {
            running.expireRunning();
        }
        reset();
    }

    /** Sets the alarm for the present attempt, or clears it if there is none. */
    private synchronized void reset() {
        alarmSet = false;
        if (job == null) {
            timer.cancel(alarm);
        } else {
            alarmDue = due;
            timer.schedule(alarm, alarmDue);
            alarmSet = true;
        }
    }
}
