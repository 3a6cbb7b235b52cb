package io.workerpool.spi;

/**
 * The right to submit to a pool without waiting. It takes no room, so threads that hold reservations cannot block each
 * other. The pool is neither idle nor terminated until it is closed.
 */
public interface Reservation extends AutoCloseable {

    /**
     * Runs code whose submissions to the pool are accepted at once: beyond the bound if need be, and during an orderly
     * close. Only a pool that has been stopped refuses them.
     *
     * @param submissions what submits the tasks, on the calling thread
     */
    void use(Runnable submissions);

    /** Gives the right up. It must be called exactly once. */
    @Override
    void close();
}
