package io.workerpool.property;

import io.workerpool.Pool;
import java.util.concurrent.locks.LockSupport;

/** Resizes and pauses a round's pool, one client at a time. The sizes stay within its shape's, whose limits so hold. */
final class Steering {

    private final Ledger ledger;
    private final Pool pool;
    private final Shape shape;

    /** Volatile: a task that finds a phase here is handed in after the change that began it. */
    private volatile Phase phase;

    Steering(Ledger ledger) {
        this.ledger = ledger;
        this.pool = ledger.pool;
        this.shape = ledger.shape;
        this.phase = new Phase(ledger, shape.capacity(), shape.queueCapacity(), false);
    }

    Phase phase() {
        return phase;
    }

    /** A deep queue keeps an eighth, or its bursts would take too long. */
    void resize(Step step) {
        int queue = shape.queueCapacity();
        resize(1 + step.number() % shape.capacity(), Math.max(queue / 8, queue * (step.number() / 4) / 3));
    }

    /** {@code meanwhile} must not wait for the pool. */
    synchronized void pause(Step step, Runnable meanwhile) {
        change(pool::pause, phase.capacity, phase.queueCapacity, true);
        ledger.require(pool.isPaused() || ledger.isStopping(), "Only a closing pool cannot be paused");
        meanwhile.run();
        LockSupport.parkNanos(step.time().toNanos());
        change(pool::resume, phase.capacity, phase.queueCapacity, false);
    }

    void restore() {
        resize(shape.capacity(), shape.queueCapacity());
    }

    private synchronized void resize(int capacity, int queueCapacity) {
        change(() -> pool.resize(capacity, queueCapacity), capacity, queueCapacity, false);
    }

    private void change(Runnable change, int capacity, int queueCapacity, boolean paused) {
        phase.end();
        change.run();
        phase = new Phase(ledger, capacity, queueCapacity, paused);
    }
}
