package io.workerpool;

/** Work that returns nothing and may throw. */
@FunctionalInterface
public interface Task {

    /**
     * Does the work.
     *
     * @throws Exception to fail the task
     */
    void run() throws Exception;
}
