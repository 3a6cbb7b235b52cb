package io.workerpool.internal.admission;

import org.jspecify.annotations.Nullable;

/** The tasks that a submitter has already added, and will wait for once it has added the next. */
public interface Batch {

    /** The batch of a submitter that adds a single task. */
    Batch NONE = new Batch() {};

    /** Tells whether the next task is no longer needed. Whatever makes that true must also unpark the submitter. */
    default boolean isSettled() {
        return false;
    }

    /** Returns one of the tasks that is still queued, if any, and takes it out if asked to. Any thread may call it. */
    default @Nullable Object queuedTask(boolean take) {
        return null;
    }
}
