package io.workerpool;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Tasks that succeed or fail together. The first failure cancels and interrupts the rest. Any thread may add to a group,
 * its own tasks too.
 *
 * @param <T> the type of the tasks' results
 */
public interface TaskGroup<T extends @Nullable Object> extends AutoCloseable {

    /**
     * Adds a task, waiting while the pool is full. Once the group has failed, the task does not run. A refusal is
     * thrown, and leaves the group as it was.
     *
     * @param task the work to do
     * @throws IllegalStateException if the group is closed
     */
    void add(Callable<? extends T> task);

    /**
     * Waits for every task, including those added meanwhile, and returns their results in the order added.
     *
     * @return the results, in the order in which the tasks were added
     * @throws ExecutionException with the first failure as its cause, which for a task that a close cut off is a {@link
     *     java.util.concurrent.CancellationException}
     * @throws InterruptedException if interrupted while waiting; the tasks go on until the group is closed
     */
    List<T> join() throws InterruptedException, ExecutionException;

    /** Cancels and interrupts the unfinished tasks, and waits until none but the calling one is running. */
    @Override
    void close();
}
