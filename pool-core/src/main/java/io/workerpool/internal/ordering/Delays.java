package io.workerpool.internal.ordering;

import io.workerpool.Priority;
import io.workerpool.internal.support.Peak;
import io.workerpool.internal.support.Timer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;

/** The tasks that wait out a retry's delay. */
public final class Delays {

    private final Lanes lanes;
    private final Timer timer;
    private final Runnable signal;

    /** Held while a task moves in or out, so that a stop finds each either here or in the queue. */
    private final ReentrantLock lock = new ReentrantLock();

    private final Peak peak = new Peak();
    private Map<Placed, Future<?>> alarms = new LinkedHashMap<>();
    private boolean sealed;

    // Written under the lock. Volatile: pairs with the gauges' reads, which do without it.
    private volatile long added;
    private volatile int waiting;

    Delays(Lanes lanes, Timer timer, Runnable signal) {
        this.lanes = lanes;
        this.timer = timer;
        this.signal = signal;
    }

    /** Queues the task after the delay. Runs {@code accepted} before anyone can find it, or else returns false. */
    @SuppressWarnings({"NonAtomicVolatileUpdate", "FutureReturnValueIgnored"}) // Under the lock; no earlier alarm.
    public boolean offer(Placed task, Priority priority, long delay, Runnable accepted) {
        lock.lock();
        try {
            if (sealed) {
                return false;
            }
            alarms.put(task, timer.schedule(delay, () -> release(task, priority)));
            waiting = alarms.size();
            added++;
            accepted.run();
            return true;
        } finally {
            lock.unlock();
        }
    }

    public void remove(Placed task) {
        lock.lock();
        try {
            Future<?> alarm = alarms.remove(task);
            if (alarm != null) {
                alarm.cancel(false);
                countRemoval();
            }
        } finally {
            lock.unlock();
        }
    }

    boolean isEmpty() {
        return waiting == 0;
    }

    /** Returns how many retries there have ever been. */
    public long everAdded() {
        return added;
    }

    /** Stops taking and releasing tasks, and adds those that are here. */
    void seal(List<Object> tasks) {
        lock.lock();
        try {
            sealed = true;
            tasks.addAll(alarms.keySet());
        } finally {
            lock.unlock();
        }
    }

    private void countRemoval() {
        waiting = alarms.size();
        if (peak.isFarAbove(waiting)) {
            alarms = new LinkedHashMap<>(alarms);
        }
    }

    private void release(Placed task, Priority priority) {
        lock.lock();
        try {
            if (!sealed && alarms.remove(task) != null) {
                lanes.offer(task, task, priority);
                countRemoval();
            }
        } finally {
            lock.unlock();
        }
        signal.run();
    }
}
