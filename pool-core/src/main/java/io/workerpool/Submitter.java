package io.workerpool;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Where tasks are handed in.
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
}
