package io.workerpool.internal.ordering;

import io.workerpool.internal.support.Timer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every task that waits to start. A plain one goes straight to the lanes. One with a key gets there through the keys,
 * and a retry through the delays. The rate limit stands between the lanes and the workers.
 */
public final class Backlog {

    public final Lanes lanes = new Lanes();
    public final Brake brake = lanes.brake;
    public final Keys keys;
    public final Delays delays;

    private final @Nullable RateLimit rateLimit;

    /** {@code signal} is run when a task that was held back becomes ready. */
    public Backlog(@Nullable RateLimit rateLimit, Timer timer, Runnable signal) {
        this.keys = new Keys(lanes, signal);
        this.delays = new Delays(lanes, timer, signal);
        this.rateLimit = rateLimit;
    }

    /** Takes the next task that may start now. */
    public @Nullable Object poll() {
        return rateLimit == null ? lanes.poll() : rateLimit.poll(lanes);
    }

    public boolean hasReadyTask() {
        return lanes.hasEntries() && !brake.isPaused() && (rateLimit == null || rateLimit.allowsStart());
    }

    /** For a task that is taken out of turn: counts its start and returns zero, or returns how long it must wait. */
    public long tryStartOutOfTurn() {
        return rateLimit == null ? 0 : rateLimit.tryStart();
    }

    /** Returns how many starts a pause and the rate limit leave. */
    public int startsAllowed() {
        if (brake.isPaused()) {
            return 0;
        }
        return rateLimit == null ? Integer.MAX_VALUE : rateLimit.startsLeft();
    }

    /** Tells whether tasks may be waiting beside idle workers. */
    public boolean mayHoldBack() {
        return rateLimit != null || brake.isPaused() || keys.areInUse() || !delays.isEmpty();
    }

    /** Gives back the memory that a burst has left behind. Only one thread at a time calls it. */
    public void trim() {
        keys.trim();
        if (rateLimit != null) {
            rateLimit.trim();
        }
    }

    /** Stops taking tasks, and returns all that wait, the ready ones first. */
    public List<Object> seal() {
        // The lanes are sealed last, so that they never turn away a task on its way from the other two.
        List<Object> heldBack = new ArrayList<>();
        delays.seal(heldBack);
        keys.seal(heldBack);
        List<Object> entries = new ArrayList<>();
        lanes.seal(entries);
        entries.addAll(heldBack);
        return entries;
    }
}
