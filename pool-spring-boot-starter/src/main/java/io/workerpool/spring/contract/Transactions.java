package io.workerpool.spring.contract;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** The calling thread's transaction, for code that must load without Spring's transaction library. */
public interface Transactions {

    /** How a transaction ended. */
    enum Outcome {
        COMMITTED,
        ROLLED_BACK,
        UNKNOWN
    }

    /** Where work on some resource stands, if it is done now. */
    enum Part {
        /** There is no transaction, or it has ended. */
        NONE,
        INSIDE,
        /** There is a transaction, which does not cover the resource. */
        OUTSIDE,
        /** Inside a transaction that is in the middle of its commit, and may be just past it. */
        ENDING,
        /** The transaction has committed but still holds the resource, as in an {@code afterCommit} callback. */
        LATE,
        /** Either inside or late: an {@code afterCommit} callback runs, and the transaction was not watched. */
        UNCERTAIN
    }

    /** From now on, follows the transactions of the managers that are beans. {@link #partOf} relies on it. */
    void watchCommits();

    /** {@code holderOf} takes a manager's own transaction object, and returns its holder of such a resource, if any. */
    Part partOf(Object resource, Function<Object, Optional<?>> holderOf);

    /** Returns whether the thread is in a transaction whose end is still to be announced. */
    boolean isActive();

    /** Tells {@code listener}, once, what became of the work done so far in the active transaction. */
    void whenEnded(Consumer<Outcome> listener);
}
