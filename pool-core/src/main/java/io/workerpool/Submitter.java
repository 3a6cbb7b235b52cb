package io.workerpool;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where tasks are handed in. The {@code with} methods return cheap, immutable views of the same pool, in any combination.
 *
 * <p>Every method but {@code tryAddTask} waits while the pool is full, for at most its submit timeout. A refusal is a
 * {@link RejectedExecutionException}, and a refused task never runs:
 *
 * <ul>
 *   <li>{@link PoolFullException} when the submit timeout passes;
 *   <li>{@link PoolClosedException} when the pool is closed, before or during the wait;
 *   <li>a plain one, with the cause, when the submitter is interrupted while it waits (it keeps its interrupt flag) or
 *       when the pool has no thread and cannot start one.
 * </ul>
 *
 * <p>Cancelling a future gives a waiting task's room back at once, and {@code cancel(true)} interrupts a running task.
 * Completing a future from outside, as {@code orTimeout} does, withdraws a task that has not started.
 */
public interface Submitter extends Executor {

    /**
     * Adds a task. Its failure goes to the pool's failure handler.
     *
     * @param task the work to do
     */
    void addTask(Task task);

    /**
     * Adds a task if there is room now, and returns false if the pool is full.
     *
     * @param task the work to do
     * @return whether the task was accepted
     */
    boolean tryAddTask(Task task);

    /**
     * Adds a task if there is room within {@code wait}, and returns false if the pool is still full then.
     *
     * @param task the work to do
     * @param wait the longest time to wait
     * @return whether the task was accepted
     */
    boolean tryAddTask(Task task, Duration wait);

    /**
     * Adds a task, and returns the future of its result.
     *
     * @param <T> the type of the result
     * @param task the work to do
     * @return the task's future
     */
    <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task);

    /**
     * Adds a task, and returns a future that completes with null.
     *
     * @param task the work to do
     * @return the task's future
     */
    CompletableFuture<?> submit(Runnable task);

    /**
     * Adds a task that returns nothing and may throw, and returns its future.
     *
     * @param task the work to do
     * @return the task's future
     */
    CompletableFuture<@Nullable Void> submitTask(Task task);

    /**
     * Adds a task that returns a stage, and returns a future that ends as that stage does. The worker does not wait
     * for the stage. One that has already failed counts as a failure of the task; a later failure only fails the
     * future. A null stage completes the future with null.
     *
     * @param <T> the type of the result
     * @param task the work to do
     * @return the future of the stage's result
     */
    <T extends @Nullable Object> CompletableFuture<T> submitStage(
            Callable<? extends @Nullable CompletionStage<T>> task);

    /**
     * {@return a view whose tasks run one at a time, in the order accepted, with all other tasks of an equal key} A
     * task that waits for its key holds room in the queue but no worker, and it keeps the key through its retries.
     *
     * @param key compared by {@code equals}, and a whole number by its value
     */
    Submitter withKey(Object key);

    /**
     * As {@link #withKey(Object)}, but tasks start in order, each once fewer than its {@code limit} have the key.
     *
     * @param key compared by {@code equals}, and a whole number by its value
     * @param limit the most tasks with the key that run at once
     * @return the view
     */
    Submitter withKey(Object key, int limit);

    /**
     * {@return a view whose tasks have that priority} A key's order comes before priority.
     *
     * @param priority the level at which the tasks wait
     */
    Submitter withPriority(Priority priority);

    /**
     * {@return a view whose tasks fail with a {@link java.util.concurrent.TimeoutException} if they have not first
     * started that long after they were accepted} Zero means no limit. It does not apply to {@code execute}.
     *
     * @param limit zero or longer
     */
    Submitter withQueueTimeout(Duration limit);

    /**
     * {@return a view whose tasks are interrupted when an attempt has run that long, and fail with a {@link
     * java.util.concurrent.TimeoutException}} A task keeps its worker and its key until it returns. Zero means no
     * limit.
     *
     * @param limit zero or longer
     */
    Submitter withRunTimeout(Duration limit);

    /**
     * {@return a view whose failing tasks are tried again} It does not apply to {@code execute}.
     *
     * @param retry the attempts, and the delays between them
     */
    Submitter withRetry(Retry retry);

    /**
     * {@return a new, empty group of tasks} Close it, best with try-with-resources.
     *
     * @param <T> the type of the tasks' results
     */
    <T extends @Nullable Object> TaskGroup<T> group();

    /**
     * {@return the results of {@code work} on each item, in the items' order, worked out in parallel} It is lazy, so
     * {@code items} may be endless: the thread that reads the results reads ahead by at most the pool's bound.
     *
     * <p>The first failure cancels and interrupts the tasks in flight, and is thrown as the cause of a {@link
     * java.util.concurrent.CompletionException}. Closing the returned stream cancels them too, and closes {@code items}.
     *
     * @param <T> the type of the items
     * @param <R> the type of the results
     * @param items the items to work on
     * @param work what makes a result of an item
     */
    <T extends @Nullable Object, R extends @Nullable Object> Stream<R> map(
            Stream<T> items, Mapper<? super T, ? extends R> work);
}
