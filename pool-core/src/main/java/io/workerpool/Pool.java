package io.workerpool;

import io.workerpool.internal.WorkerPool;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks on workers, under four rules.
 *
 * <ol>
 *   <li>At most {@link #capacity()} tasks run at once. A worker starts only when a task needs one, and retires when
 *       idle.
 *   <li>No task waits in the queue while it could run: the pool grows to its capacity first, then queues.
 *   <li>The pool holds exactly {@code capacity + queueCapacity} unfinished tasks. The next submitter waits.
 *   <li>Every task is refused to its submitter, or ends in one visible outcome.
 * </ol>
 *
 * <p>The one exception keeps a pool from deadlocking on itself. When all its running tasks wait on the pool, or on a
 * ring of pools, each that waits for room may add its task beyond the bound, and a task that is waited for starts on a
 * second thread in the waiter's place.
 *
 * <p>Unfinished tasks keep the JVM alive. An idle pool does not, closed or not.
 */
public interface Pool extends Submitter, ExecutorService, AutoCloseable {

    /**
     * Builds a pool with default settings, named {@code pool-1}, {@code pool-2} and so on.
     *
     * @param capacity the most tasks that run at once, at least 1
     * @param queueCapacity the most tasks that wait, zero or more
     * @return the pool, ready for tasks
     */
    static Pool of(int capacity, int queueCapacity) {
        return PoolBuilder.numbered()
                .capacity(capacity)
                .queueCapacity(queueCapacity)
                .build();
    }

    /**
     * Starts building a pool. Its threads are named {@code name-1}, {@code name-2} and so on.
     *
     * @param name the pool's name, not blank and with no control characters
     * @return a builder with the default settings
     */
    static PoolBuilder builder(String name) {
        return new PoolBuilder(name);
    }

    /**
     * Does {@link #close(Duration)} for several pools at once, each with its own grace. A pool that falls idle stays
     * open to the others' follow-ups until all are idle or its grace is over.
     *
     * @param graces the pools, each with the time that its tasks get to finish
     * @return true if everything finished in time
     */
    static boolean closeTogether(Map<? extends Pool, Duration> graces) {
        return WorkerPool.closeTogether(graces);
    }

    /** {@return the pool's name} */
    String name();

    /** {@return the most tasks that run at once} */
    int capacity();

    /** {@return the most tasks that wait while all workers are busy} */
    int queueCapacity();

    /** {@return the number of workers alive, busy or idle} */
    int runningWorkers();

    /** {@return the number of tasks accepted and waiting to start} */
    int queueDepth();

    /**
     * {@return how many more tasks would start at once: none while the pool is paused or full, and no more than its
     * rate limit allows} It is for pulling work from elsewhere, and reserves nothing.
     */
    int freePlaces();

    /** {@return a snapshot of every count} */
    PoolStats stats();

    /** {@return what each busy worker is doing, the longest-running first} */
    List<RunningTask> runningTasks();

    /**
     * {@return the settings in force, for display, under the keys that they have in a Spring Boot application} A value
     * is an integer, a duration or a {@link Threads}. A limit that is not set is left out.
     */
    Map<String, Object> settings();

    /**
     * Sets both sizes. Growing starts waiting tasks and lets waiting submitters in at once. Shrinking interrupts and
     * drops nothing: no task starts, or is accepted, until the pool is within its new size.
     *
     * @param capacity the most tasks that run at once, at least 1
     * @param queueCapacity the most tasks that wait, zero or more
     * @throws IllegalArgumentException if the builder would refuse either number. Neither is then applied
     */
    void resize(int capacity, int queueCapacity);

    /**
     * Starts no more tasks until {@link #resume()}. Running tasks go on, tasks are accepted up to the bound, and queue
     * timeouts keep counting. Closing resumes a pool, and a pool that is closing cannot be paused.
     */
    void pause();

    /** Ends a pause, if there is one. */
    void resume();

    /**
     * Tells whether the pool is paused.
     *
     * @return true between a pause and its end
     */
    boolean isPaused();

    /**
     * Runs {@code action} as the pool terminates, before a wait for that ends, or now if it has. Actions run in the
     * order added, and what they throw is logged. An action must not block, nor wait for this pool to close.
     *
     * @param action what to run
     */
    void onTermination(Runnable action);

    /**
     * Starts a worker ahead of demand. Returns false at capacity, once closed, or if no thread can start.
     *
     * @return whether a worker started
     */
    boolean startWorker();

    /**
     * Applies {@code interceptor} to every task submitted from now on. The first one added runs outermost.
     *
     * @param interceptor what takes part in each submission
     */
    void addInterceptor(TaskInterceptor interceptor);

    /**
     * Waits until no task waits or runs, and no worker is in a future's callback or the failure handler. It does not
     * wait for the calling task.
     *
     * @param wait the longest time to wait
     * @return false if the pool was still busy after {@code wait}
     * @throws InterruptedException if interrupted while waiting
     */
    boolean awaitIdle(Duration wait) throws InterruptedException;

    /**
     * Closes the pool, giving its tasks {@code grace} to finish. Until it is idle or the grace is over, it accepts
     * follow-ups from the tasks of any pool, and nothing else. It then cancels what waits, interrupts what runs, waits
     * up to a second more, cancels the remaining futures and logs what was cut off. An interrupt ends the grace early.
     * It does not wait for the calling task.
     *
     * @param grace the time that the tasks get to finish
     * @return true if everything finished within the grace
     */
    boolean close(Duration grace);

    /**
     * Does {@link #shutdown()}, and waits without limit for every task but the calling one. If interrupted, it stops
     * the pool as {@link #shutdownNow()} does, goes on waiting, and returns with the interrupt flag set.
     */
    @Override
    void close();

    /**
     * Refuses new tasks, interrupts running ones, and takes out those that wait. They count as cancelled.
     *
     * @return the queue in order, and then what was held back: each runnable given to {@code execute}, an adapter for each {@link Task}, and each
     *     future, already cancelled
     */
    @Override
    List<Runnable> shutdownNow();

    @Override
    <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result);
}
