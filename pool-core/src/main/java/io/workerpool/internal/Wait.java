package io.workerpool.internal;

/** What a task is blocked on. Any thread may call these methods. */
interface Wait extends WaitGraph.Node {

    /** Tells whether the thread is about to go on, though it may not have woken yet. */
    boolean isOver();

    /** Tells whether this is a wait for a permit with no time limit. */
    default boolean canExceedBound() {
        return false;
    }

    /** Ends such a wait, with a permit that is not there. */
    default void exceedBoundToEndDeadlock() {}

    /** Tells whether this waits for every task of that pool to end. */
    default boolean awaitsAllOf(Engine pool) {
        return false;
    }
}
