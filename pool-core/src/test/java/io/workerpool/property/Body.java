package io.workerpool.property;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** What a task does. Each one ends by itself, so a hang is always the pool's. */
enum Body {
    RETURN(ticket -> {}),
    /** Long enough for the pool to fill, and for a cancellation to find the task running. */
    LINGER(ticket -> LockSupport.parkNanos(100_000)),
    THROW(ticket -> {
        throw ticket.failWith(new IllegalStateException("planned"));
    }),
    THROW_ERROR(ticket -> {
        throw ticket.failWith(new StackOverflowError("planned"));
    }),
    LEAVE_INTERRUPTED(Ticket::interruptItself),
    ADD_FOLLOW_UP(ticket -> ticket.addChild(RETURN)),
    JOIN_CHILD(ticket -> ticket.joinChild(LINGER)),
    JOIN_FAILING_CHILD(ticket -> ticket.joinChild(THROW)),
    JOIN_GRANDCHILD(ticket -> ticket.joinChild(JOIN_CHILD));

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas above capture nothing.
    private final Consumer<Ticket> work;

    Body(Consumer<Ticket> work) {
        this.work = work;
    }

    void run(Ticket ticket) {
        work.accept(ticket);
    }
}
