package io.workerpool.spring.config;

import java.util.function.Consumer;

/** The calling thread's transaction, for code that must load without Spring's transaction library. */
public interface Transactions {

    /** How a transaction ended. */
    enum Outcome {
        COMMITTED,
        ROLLED_BACK,
        UNKNOWN
    }

    /** Returns whether the thread is in a transaction whose end is still to be announced. */
    boolean isActive();

    /** Tells {@code listener}, once, what became of the work done so far in the active transaction. */
    void whenEnded(Consumer<Outcome> listener);
}
