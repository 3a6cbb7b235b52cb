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

    /** Adds a task. Its failure goes to the pool's failure handler. */
    void addTask(Task task);

    /** Adds a task if there is room now, and returns false if the pool is full. */
    boolean tryAddTask(Task task);

    /** Adds a task if there is room within {@code wait}, and returns false if the pool is still full then. */
    boolean tryAddTask(Task task, Duration wait);

    /** Adds a task, and returns the future of its result. */
    <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task);

    /** Adds a task, and returns a future that completes with null. */
    CompletableFuture<?> submit(Runnable task);

    /** Adds a task that returns nothing and may throw, and returns its future. */
    CompletableFuture<@Nullable Void> submitTask(Task task);

    /**
     * Adds a task that returns a stage, and returns a future that ends as that stage does. The worker does not wait
     * for the stage. One that has already failed counts as a failure of the task; a later failure only fails the
     * future. A null stage completes the future with null.
     */
    <T extends @Nullable Object> CompletableFuture<T> submitStage(
            Callable<? extends @Nullable CompletionStage<T>> task);

    /**
     * Returns a view whose tasks run one at a time, in the order accepted, with all other tasks of an equal key. A task
     * that waits for its key holds room but no worker, and it keeps the key through its retries.
     */
    Submitter withKey(Object key);

    /** As {@link #withKey(Object)}, but tasks start in order, each once fewer than its {@code limit} have the key. */
    Submitter withKey(Object key, int limit);

    /** Returns a view whose tasks have that priority. A key's order comes before priority. */
    Submitter withPriority(Priority priority);

    /**
     * Returns a view whose tasks fail with a {@link java.util.concurrent.TimeoutException} if they have not first
     * started that long after they were accepted. Zero means no limit. It does not apply to {@code execute}.
     */
    Submitter withQueueTimeout(Duration limit);

    /**
     * Returns a view whose tasks are interrupted when an attempt has run that long, and fail with a {@link
     * java.util.concurrent.TimeoutException}. A task keeps its worker and its key until it returns. Zero means no limit.
     */
    Submitter withRunTimeout(Duration limit);

    /** Returns a view whose failing tasks are tried again. It does not apply to {@code execute}. */
    Submitter withRetry(Retry retry);

    /** Returns a new, empty group of tasks. Close it, best with try-with-resources. */
    <T extends @Nullable Object> TaskGroup<T> group();

    /**
     * Returns the results of {@code work} on each item, in the items' order, worked out in parallel. It is lazy, so
     * {@code items} may be endless: the thread that reads the results reads ahead by at most the pool's bound.
     *
     * <p>The first failure cancels and interrupts the tasks in flight, and is thrown as the cause of a {@link
     * java.util.concurrent.CompletionException}. Closing the returned stream cancels them too, and closes {@code items}.
     */
    <T extends @Nullable Object, R extends @Nullable Object> Stream<R> map(
            Stream<T> items, Mapper<? super T, ? extends R> work);
}
