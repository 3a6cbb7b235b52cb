package io.workerpool.internal;

import io.workerpool.internal.admission.Admission;
import io.workerpool.internal.ordering.Brake;
import io.workerpool.internal.support.Sizes;
import io.workerpool.internal.workers.Workers;
import java.util.concurrent.locks.ReentrantLock;

/** Resizes and pauses a pool. One change at a time reaches the parts, so that they all end up with the same one. */
final class Controls {

    private final Settings settings;
    private final Admission admission;
    private final Brake brake;
    private final Workers workers;

    private final ReentrantLock lock = new ReentrantLock();
    private boolean closing;

    Controls(Settings settings, Admission admission, Brake brake, Workers workers) {
        this.settings = settings;
        this.admission = admission;
        this.brake = brake;
        this.workers = workers;
    }

    void resize(int capacity, int queueCapacity) {
        String pool = settings.name();
        int least = settings.minWorkers();
        Sizes sizes =
                new Sizes(Settings.checkCapacity(pool, capacity), Settings.checkQueueCapacity(pool, queueCapacity));
        Settings.check(pool, capacity >= least, "capacity", "at least the minWorkers of " + least, capacity);
        change(() -> {
            workers.resize(sizes);
            admission.resize(sizes);
        });
    }

    void setPaused(boolean paused) {
        change(() -> brake.setPaused(paused && !closing));
    }

    /** An orderly close runs what the pool holds, so it ends a pause and allows no other. */
    void resumeForGood() {
        change(() -> {
            closing = true;
            brake.setPaused(false);
        });
    }

    private void change(Runnable change) {
        lock.lock();
        try {
            change.run();
        } finally {
            lock.unlock();
        }
        workers.signal();
    }
}
