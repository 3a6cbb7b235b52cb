package io.workerpool.spi;

import org.jspecify.annotations.Nullable;

/** Supervises one submitter's wait for room. Every method is called on that submitter's thread. */
public interface WaitPolicy extends AutoCloseable {

    /** Leaves the wait to the pool's settings. */
    WaitPolicy NONE = new WaitPolicy() {};

    /**
     * Called about every 10 ms while the submitter waits. Once it has given a reason, it must keep giving it.
     *
     * @return why the wait must end now, as a sentence for the refusal, or null to go on
     */
    default @Nullable String reasonToStop() {
        return null;
    }

    /**
     * Called when a wait for a single task has ended without room, in an open pool. It is not called for {@code
     * tryAddTask}, whose caller expects a refusal.
     *
     * @return true to accept the task beyond the bound, false to refuse it
     */
    default boolean acceptBeyondBound() {
        return false;
    }

    /** Called when the wait is over. */
    @Override
    default void close() {}
}
