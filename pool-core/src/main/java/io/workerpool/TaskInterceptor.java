package io.workerpool;

/** Takes part in every submission to a pool: to carry context to the worker, say, or to time tasks. */
@FunctionalInterface
public interface TaskInterceptor {

    /**
     * Called on the submitter's thread, before it waits for room. What it throws reaches the submitter, and the task
     * is not accepted.
     *
     * @param task the task being submitted
     * @return what the worker runs instead. It is run for each attempt, and should then run {@code task} once, on that
     *     thread; what it throws fails the attempt
     */
    Task intercept(Task task);

    /**
     * Called on a submitter's thread when the pool is full. False, as for an event loop, refuses it at once.
     *
     * @return whether this thread may wait for room
     */
    default boolean mayWait() {
        return true;
    }
}
