package io.workerpool.spring.metrics;

import io.workerpool.Pool;
import io.workerpool.PoolStats;
import java.util.function.ToDoubleFunction;

/** What the meters read from a pool. A lambda for each would be a class to generate while the application starts. */
enum Reading implements ToDoubleFunction<Pool> {
    RUNNING_WORKERS,
    BUSY_WORKERS,
    CAPACITY,
    QUEUE_DEPTH,
    QUEUE_CAPACITY,
    QUEUE_REMAINING,
    WAITING_SUBMITTERS,
    STUCK,
    SUCCEEDED,
    FAILED,
    TIMED_OUT,
    CANCELLED,
    COMPLETED,
    REJECTED,
    RETRIED;

    @Override
    public double applyAsDouble(Pool pool) {
        return switch (this) {
            case RUNNING_WORKERS -> pool.runningWorkers();
            case BUSY_WORKERS -> pool.stats().busyWorkers();
            case CAPACITY -> pool.capacity();
            case QUEUE_DEPTH -> pool.queueDepth();
            case QUEUE_CAPACITY -> pool.queueCapacity();
            case QUEUE_REMAINING -> remaining(pool.stats());
            case WAITING_SUBMITTERS -> pool.stats().waitingSubmitters();
            case STUCK -> pool.stats().stuckTasks();
            case SUCCEEDED -> pool.stats().succeeded();
            case FAILED -> pool.stats().failed();
            case TIMED_OUT -> pool.stats().timedOut();
            case CANCELLED -> pool.stats().cancelled();
            case COMPLETED -> completed(pool.stats());
            case REJECTED -> pool.stats().rejected();
            case RETRIED -> pool.stats().retried();
        };
    }

    private static int remaining(PoolStats stats) {
        return Math.max(0, stats.queueCapacity() - stats.queueDepth());
    }

    private static long completed(PoolStats stats) {
        return stats.succeeded() + stats.failed() + stats.timedOut() + stats.cancelled();
    }
}
