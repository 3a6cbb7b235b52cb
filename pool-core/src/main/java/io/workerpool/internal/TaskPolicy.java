package io.workerpool.internal;

import io.workerpool.Priority;
import io.workerpool.Retry;

/**
 * How a submitter's tasks run. The timeouts are in nanoseconds, and zero means none.
 *
 * @param needsJob whether such a task needs a {@link Job}, even if it has no future
 */
record TaskPolicy(Priority priority, long queueTimeout, long runTimeout, Retry retry, boolean needsJob) {

    private TaskPolicy(Priority priority, long queueTimeout, long runTimeout, Retry retry) {
        this(priority, queueTimeout, runTimeout, retry, queueTimeout > 0 || runTimeout > 0 || retry.maxAttempts() > 1);
    }

    static TaskPolicy ofPool(long queueTimeout, long runTimeout, Retry retry) {
        return new TaskPolicy(Priority.NORMAL, queueTimeout, runTimeout, retry);
    }

    TaskPolicy withPriority(Priority priority) {
        return new TaskPolicy(priority, queueTimeout, runTimeout, retry);
    }

    TaskPolicy withQueueTimeout(long queueTimeout) {
        return new TaskPolicy(priority, queueTimeout, runTimeout, retry);
    }

    TaskPolicy withRunTimeout(long runTimeout) {
        return new TaskPolicy(priority, queueTimeout, runTimeout, retry);
    }

    TaskPolicy withRetry(Retry retry) {
        return new TaskPolicy(priority, queueTimeout, runTimeout, retry);
    }

    /** A runnable may be completing someone else's future, so it is neither dropped nor run twice. */
    TaskPolicy forRunnable() {
        return !needsJob || (queueTimeout == 0 && retry.maxAttempts() == 1)
                ? this
                : withQueueTimeout(0).withRetry(Retry.attempts(1));
    }
}
