package io.workerpool.internal.ordering;

import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps tasks in the queue while a pool is paused, or has more workers than its new capacity. A worker looks here after
 * it has seen a task and before it takes it, so a task that is added once the brake is on is never taken.
 */
public final class Brake {

    // Volatile: each pairs with the read in isOn(), which follows the read of the queue's slot.
    private volatile boolean paused;
    private volatile boolean tooManyWorkers;

    private final ReentrantLock pausing = new ReentrantLock();

    public void setPaused(boolean paused) {
        pausing.lock();
        try {
            this.paused = paused;
        } finally {
            pausing.unlock();
        }
    }

    /** For a spare, which finds and takes its task in one step, and so must hold a pause off until it has. */
    public @Nullable Object unlessPaused(Supplier<@Nullable Object> taking) {
        pausing.lock();
        try {
            return paused ? null : taking.get();
        } finally {
            pausing.unlock();
        }
    }

    public void setTooManyWorkers(boolean tooManyWorkers) {
        this.tooManyWorkers = tooManyWorkers;
    }

    public boolean isPaused() {
        return paused;
    }

    public boolean hasTooManyWorkers() {
        return tooManyWorkers;
    }

    boolean isOn() {
        return paused || tooManyWorkers;
    }
}
