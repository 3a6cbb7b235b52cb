package io.workerpool.internal;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The jobs that wait out a retry's backoff. The lock makes sure that a stop finds each either here or in the queue. */
final class DelayedJobs {

    private final JobQueue queue;
    private final PoolTimer timer;
    private final Runnable signal;

    // Guarded by this.
    private final Map<Job, PoolTimer.Alarm> alarms = new LinkedHashMap<>();
    private boolean sealed;
    private long everAdded;

    DelayedJobs(JobQueue queue, PoolTimer timer, Runnable signal) {
        this.queue = queue;
        this.timer = timer;
        this.signal = signal;
    }

    /** Queues the job after the delay. Runs {@code accepted} before anyone can find it, or returns false once sealed. */
    synchronized boolean offer(Job job, long nanos, Runnable accepted) {
        if (sealed) {
            return false;
        }
        PoolTimer.Alarm alarm = new PoolTimer.Alarm(() -> release(job));
        try {
            alarms.put(job, alarm);
            timer.schedule(alarm, PoolTimer.dueIn(nanos));
        } catch (Throwable failure) {
            alarms.remove(job);
            throw failure;
        }
        everAdded++;
        accepted.run();
        return true;
    }

    synchronized void remove(Job job) {
        PoolTimer.Alarm alarm = alarms.remove(job);
        if (alarm != null) {
            timer.cancel(alarm);
        }
    }

    synchronized boolean isEmpty() {
        return alarms.isEmpty();
    }

    synchronized long everAdded() {
        return everAdded;
    }

    /** Stops taking and releasing jobs, and returns those that are here. */
    synchronized List<Job> seal() {
        sealed = true;
        return List.copyOf(alarms.keySet());
    }

    private void release(Job job) {
        synchronized (this) {
            if (!sealed && alarms.containsKey(job)) {
                queue.offer(job);
                alarms.remove(job);
            }
        }
        signal.run();
    }
}
