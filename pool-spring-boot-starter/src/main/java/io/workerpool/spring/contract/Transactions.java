package io.workerpool.spring.contract;

import java.util.function.Consumer;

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
        OUTSIDE
    }

    Part partOf(Object resource);

    /**
     * Tells {@code listener} if the active transaction commits. It gets true if that had happened already, as in an
     * {@code afterCommit} callback, where the transaction still looks active.
     */
    void whenCommitted(Consumer<Boolean> listener);

    /** Returns false if the thread may be in transactions of several managers, of which only the last is announced. */
    boolean isTheOnlyOne();

    /** Returns whether the thread is in a transaction whose end is still to be announced. */
    boolean isActive();

    /** Tells {@code listener}, once, what became of the work done so far in the active transaction. */
    void whenEnded(Consumer<Outcome> listener);
}
