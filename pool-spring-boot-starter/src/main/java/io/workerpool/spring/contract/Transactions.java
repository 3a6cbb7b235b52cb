package io.workerpool.spring.contract;

import io.workerpool.Pool;
import java.util.function.Consumer;

/** The calling thread's transactions, for code that must load without Spring's transaction library. */
public interface Transactions {

    /** How a transaction ended. */
    enum Outcome {
        COMMITTED,
        ROLLED_BACK,
        UNKNOWN
    }

    /**
     * Returns whether a transaction is open around the caller.
     *
     * @throws IllegalStateException if there may be one whose end cannot be followed
     */
    boolean isOpen();

    /**
     * Tells {@code call}, once, what became of the open transactions: that all have committed, or that one has not. The
     * outermost waits for room in {@code pool} before it commits, so that the call is accepted afterwards.
     */
    void whenEnded(Pool pool, Consumer<Outcome> call);
}
