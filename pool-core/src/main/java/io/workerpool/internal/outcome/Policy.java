package io.workerpool.internal.outcome;

import io.workerpool.Priority;
import io.workerpool.Retry;
import io.workerpool.internal.ordering.Key;
import org.jspecify.annotations.Nullable;

/** How a view's tasks run. The timeouts are in nanoseconds, and zero means none. */
public record Policy(
        @Nullable Key key, int keyLimit, Priority priority, long queueTimeout, long runTimeout, Retry retry) {

    public static Policy ofPool(long queueTimeout, long runTimeout, Retry retry) {
        return new Policy(null, 1, Priority.NORMAL, queueTimeout, runTimeout, retry);
    }

    public Policy withKey(Key key, int keyLimit) {
        return new Policy(key, keyLimit, priority, queueTimeout, runTimeout, retry);
    }

    public Policy withPriority(Priority priority) {
        return new Policy(key, keyLimit, priority, queueTimeout, runTimeout, retry);
    }

    public Policy withQueueTimeout(long queueTimeout) {
        return new Policy(key, keyLimit, priority, queueTimeout, runTimeout, retry);
    }

    public Policy withRunTimeout(long runTimeout) {
        return new Policy(key, keyLimit, priority, queueTimeout, runTimeout, retry);
    }

    public Policy withRetry(Retry retry) {
        return new Policy(key, keyLimit, priority, queueTimeout, runTimeout, retry);
    }

    /** A runnable may be completing someone else's future, so it is neither dropped nor run twice. */
    public Policy forRunnable() {
        return queueTimeout == 0 && retry.maxAttempts() == 1
                ? this
                : withQueueTimeout(0).withRetry(Retry.attempts(1));
    }

    /** Tells whether the pool must keep track of such a task, even if it has no future. */
    public boolean needsTracking() {
        return key != null || queueTimeout > 0 || runTimeout > 0 || retry.maxAttempts() > 1;
    }
}
