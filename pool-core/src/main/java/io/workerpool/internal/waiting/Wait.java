package io.workerpool.internal.waiting;

import org.jspecify.annotations.Nullable;

/** A wait on a pool, and what would end it in a deadlock. Any thread may call these methods. */
public interface Wait {

    /** Returns what stands in the way, or null if the wait is about to end. */
    @Nullable
    Obstacle obstacle();

    /** Returns a task in that pool's queue that this waits for, if any, and takes it out if asked to. */
    default @Nullable Object queuedTask(Places places, boolean take) {
        return null;
    }

    /** Lets a wait for room add its task beyond the bound, if it is one that may. */
    default void allowBeyondBound() {}

    /** Tells whether this waits for every task of that pool to end. */
    default boolean awaitsAllOf(Places places) {
        return false;
    }
}
