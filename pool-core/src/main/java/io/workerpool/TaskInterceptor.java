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
     * What the pool calls, for an interceptor that needs to know which task it is.
     *
     * @param task as for {@link #intercept(Task)}
     * @param submitted the object that was handed in: a task, a runnable or a callable
     * @return as for {@link #intercept(Task)}
     */
    default Task intercept(Task task, Object submitted) {
        return intercept(task);
    }

    /**
     * Called on a submitter's thread when the pool is full. False, as for an event loop, refuses it at once.
     *
     * @return whether this thread may wait for room
     */
    default boolean mayWait() {
        return true;
    }
}
