package io.workerpool;

import java.util.concurrent.RejectedExecutionException;

/** A task was refused because the pool stayed full for as long as the submitter could wait. */
public final class PoolFullException extends RejectedExecutionException {

    private static final long serialVersionUID = 1;

    /**
     * Creates the refusal, with a message that names the pool and gives its counts.
     *
     * @param message why the task was refused
     */
    public PoolFullException(String message) {
        super(message);
    }
}
