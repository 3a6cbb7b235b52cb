package io.workerpool.property;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** What a task does. Each one ends by itself or by its run timeout, so a hang is always the pool's. */
enum Body {
    RETURN(ticket -> {}),
    /** Long enough for the pool to fill, and for a cancellation to find the task running. */
    LINGER(ticket -> LockSupport.parkNanos(100_000)),
    THROW(ticket -> {
        throw ticket.failWith(new IllegalStateException("planned"));
    }),
    THROW_AT_FIRST(ticket -> {
        if (ticket.isFirstAttempt()) {
            THROW.run(ticket);
        }
    }),
    THROW_ERROR(ticket -> {
        throw ticket.failWith(new StackOverflowError("planned"));
    }),
    OVERRUN(Ticket::awaitRunTimeout),
    LEAVE_INTERRUPTED(Ticket::interruptItself),
    ADD_FOLLOW_UP(ticket -> ticket.addChild(RETURN)),
    JOIN_CHILD(ticket -> ticket.joinChild(LINGER)),
    JOIN_FAILING_CHILD(ticket -> ticket.joinChild(THROW)),
    JOIN_GRANDCHILD(ticket -> ticket.joinChild(JOIN_CHILD)),
    JOIN_ALL_CHILDREN(ticket -> ticket.joinAll(LINGER, THROW)),
    JOIN_ALL_GRANDCHILDREN(ticket -> ticket.joinAll(JOIN_ALL_CHILDREN, JOIN_CHILD)),
    AWAIT_SUPPLIED_CHILD(Ticket::awaitSuppliedChild),
    TAKE_COMPLETED_CHILD(Ticket::takeCompletedChild);

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas above capture nothing.
    private final Consumer<Ticket> work;

    Body(Consumer<Ticket> work) {
        this.work = work;
    }

    boolean mayThrow() {
        return this == THROW || this == THROW_AT_FIRST || this == THROW_ERROR;
    }

    void run(Ticket ticket) {
        work.accept(ticket);
    }
}
