package io.workerpool.internal.outcome;

import io.workerpool.Task;
import org.jspecify.annotations.Nullable;

/**
 * A queued task that has no future, and needs tracking only once it starts: for a run timeout or a retry. A long queue
 * so costs this one small object for each, and the rest is made on the processor that runs it.
 *
 * @param entry as {@link Entries} describes it
 */
record Untracked(Object entry, Policy policy) implements Task {

    /** Returns null if there is no memory for it. The worker then runs this instead, so the task fails visibly. */
    @Nullable
    TrackedTask track(Outcomes outcomes) {
        try {
            return TrackedTask.withTerms(outcomes, entry, policy, null);
        } catch (OutOfMemoryError noMemory) {
            return null;
        }
    }

    @Override
    public void run() {
        throw new OutOfMemoryError("There was no memory to start the task");
    }
}
