package io.workerpool.internal.outcome;

import io.workerpool.Priority;
import io.workerpool.Retry;

/**
 * How a view's tasks run. The timeouts are in nanoseconds, and zero means none.
 *
 * @param needsTracking whether the pool must keep track of such a task, even if it has no future
 */
public record Policy(Priority priority, long queueTimeout, long runTimeout, Retry retry, boolean needsTracking) {

    private Policy(Priority priority, long queueTimeout, long runTimeout, Retry retry) {
        this(priority, queueTimeout, runTimeout, retry, queueTimeout > 0 || runTimeout > 0 || retry.maxAttempts() > 1);
    }

    public static Policy ofPool(long queueTimeout, long runTimeout, Retry retry) {
        return new Policy(Priority.NORMAL, queueTimeout, runTimeout, retry);
    }

    public Policy withPriority(Priority priority) {
        return new Policy(priority, queueTimeout, runTimeout, retry);
    }

    public Policy withQueueTimeout(long queueTimeout) {
        return new Policy(priority, queueTimeout, runTimeout, retry);
    }

    public Policy withRunTimeout(long runTimeout) {
        return new Policy(priority, queueTimeout, runTimeout, retry);
    }

    public Policy withRetry(Retry retry) {
        return new Policy(priority, queueTimeout, runTimeout, retry);
    }

    /** A runnable may be completing someone else's future, so it is neither dropped nor run twice. */
    public Policy forRunnable() {
        return !needsTracking || (queueTimeout == 0 && retry.maxAttempts() == 1)
                ? this
                : withQueueTimeout(0).withRetry(Retry.attempts(1));
    }
}
