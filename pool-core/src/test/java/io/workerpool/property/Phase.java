package io.workerpool.property;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * The time from the return of one resize, pause or resume to the call of the next. The tasks that are handed in during
 * it must keep to its limits for as long as it lasts, whatever older tasks are doing.
 */
final class Phase {

    final int capacity;
    final int queueCapacity;

    private final Ledger ledger;
    private final boolean paused;
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger unfinished = new AtomicInteger();

    /** Volatile: set before the pool is changed, and read after a count has gone up. */
    private volatile boolean over;

    Phase(Ledger ledger, int capacity, int queueCapacity, boolean paused) {
        this.ledger = ledger;
        this.capacity = capacity;
        this.queueCapacity = queueCapacity;
        this.paused = paused;
    }

    void end() {
        over = true;
    }

    void startRunning() {
        ledger.require(!paused || over || ledger.isStopping(), "A paused pool starts nothing");
        ledger.require(running.incrementAndGet() <= capacity || over, "No task starts beyond a new capacity");
    }

    void stopRunning() {
        running.decrementAndGet();
    }

    void takeRoom() {
        ledger.require(
                unfinished.incrementAndGet() <= capacity + queueCapacity || over,
                "No task is accepted beyond a new bound");
    }

    void freeRoom() {
        unfinished.decrementAndGet();
    }
}
