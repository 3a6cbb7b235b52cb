package io.workerpool;

/**
 * A snapshot of a pool's counts. It is taken without stopping the pool, so the counts may be moments apart. On an
 * idle pool, {@code accepted = succeeded + failed + timedOut + cancelled}.
 *
 * @param capacity the most tasks that run at once
 * @param queueCapacity the most tasks that wait while all workers are busy
 * @param runningWorkers workers alive, busy or idle
 * @param busyWorkers workers and their stand-ins in a task, its future's callbacks or the failure handler
 * @param queueDepth tasks accepted and waiting to start, including those held back by a key, a retry or the rate limit
 * @param waitingSubmitters threads waiting for room
 * @param stuckTasks tasks that are running, and have been for longer than {@link PoolBuilder#stuckAfter}
 * @param accepted tasks accepted so far
 * @param succeeded tasks that returned
 * @param failed tasks whose last attempt threw
 * @param timedOut tasks ended by their queue timeout, or whose last attempt ran past its run timeout
 * @param cancelled tasks that were cancelled, or taken out by a stop. A running one counts once its body returns
 * @param rejected submissions that were refused, including each {@code tryAddTask} that returned false
 * @param retried attempts that failed and were to be tried again
 * @param gaveWay tasks added beyond the bound, or run on a stand-in for a blocked worker, to end a deadlock
 */
public record PoolStats(
        int capacity,
        int queueCapacity,
        int runningWorkers,
        int busyWorkers,
        int queueDepth,
        int waitingSubmitters,
        int stuckTasks,
        long accepted,
        long succeeded,
        long failed,
        long timedOut,
        long cancelled,
        long rejected,
        long retried,
        long gaveWay) {}
