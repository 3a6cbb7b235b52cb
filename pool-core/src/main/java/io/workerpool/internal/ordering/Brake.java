package io.workerpool.internal.ordering;

/**
 * Keeps tasks in the queue while a pool is paused, or has more workers than its new capacity. A worker looks here after
 * it has seen a task and before it takes it, so a task that is added once the brake is on is never taken.
 */
public final class Brake {

    // Volatile: each pairs with the read in isOn(), which follows the read of the queue's slot.
    private volatile boolean paused;
    private volatile boolean tooManyWorkers;

    public void setPaused(boolean paused) {
        this.paused = paused;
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
