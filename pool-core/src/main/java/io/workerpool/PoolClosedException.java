package io.workerpool;

import java.util.concurrent.RejectedExecutionException;

/** A task was refused because the pool is closed. */
public final class PoolClosedException extends RejectedExecutionException {

    private static final long serialVersionUID = 1;

    /**
     * Creates the refusal, with a message that names the pool and gives its counts.
     *
     * @param message why the task was refused
     */
    public PoolClosedException(String message) {
        super(message);
    }
}
