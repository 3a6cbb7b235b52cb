package io.workerpool.spring.config;

import static java.util.Objects.requireNonNullElse;

import io.workerpool.Pool;
import io.workerpool.spi.PoolHooks;
import io.workerpool.spring.support.Printable;
import java.util.StringJoiner;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Changes running pools, and logs who did. A pool takes its two sizes together, so changes go one at a time: otherwise
 * one that sets a single size could write back a stale value of the other.
 */
public final class Steering {

    private static final Log LOG = LogFactory.getLog(Steering.class);

    Steering() {}

    /**
     * Applies all of {@code change} or none of it.
     *
     * @param source ends the sentence "The pool was changed"
     * @throws IllegalArgumentException with the reason, if the pool cannot take the change
     */
    public synchronized void apply(Pool pool, Change change, String source) {
        Change before = new Change(pool.capacity(), pool.queueCapacity(), pool.isPaused());
        int capacity = requireNonNullElse(change.capacity(), pool.capacity());
        int queueCapacity = requireNonNullElse(change.queueCapacity(), pool.queueCapacity());
        check(pool, capacity, queueCapacity);
        // Pausing comes first and resuming last, so that no task starts under half of a change.
        if (Boolean.TRUE.equals(change.paused())) {
            pause(pool);
        }
        if (change.capacity() != null || change.queueCapacity() != null) {
            pool.resize(capacity, queueCapacity);
        }
        if (Boolean.FALSE.equals(change.paused())) {
            pool.resume();
        }
        LOG.info(Printable.of("Pool '" + pool.name() + "' was changed " + source + ": " + describe(before, change)));
    }

    private static void check(Pool pool, int capacity, int queueCapacity) {
        if (capacity < 1) {
            throw refusal(pool, "capacity must be at least 1, but was " + capacity);
        }
        int least = PoolHooks.of(pool).map(PoolHooks::minWorkers).orElse(0);
        if (capacity < least) {
            throw refusal(pool, "capacity must be at least the min-workers of " + least + ", but was " + capacity);
        }
        if (queueCapacity < 0) {
            throw refusal(pool, "queueCapacity must be at least 0, but was " + queueCapacity);
        }
    }

    private static void pause(Pool pool) {
        if (!pool.isShutdown()) {
            pool.pause();
        }
        if (pool.isShutdown() || !pool.isPaused()) {
            throw refusal(pool, "A pool that is closing or closed cannot be paused");
        }
    }

    private static IllegalArgumentException refusal(Pool pool, String reason) {
        return new IllegalArgumentException(Printable.of(reason + " (pool '" + pool.name() + "')"));
    }

    private static String describe(Change before, Change change) {
        StringJoiner text = new StringJoiner(", ");
        addIfSet(text, "capacity", before.capacity(), change.capacity());
        addIfSet(text, "queue-capacity", before.queueCapacity(), change.queueCapacity());
        addIfSet(text, "paused", before.paused(), change.paused());
        return text.toString();
    }

    private static void addIfSet(StringJoiner text, String key, @Nullable Object before, @Nullable Object after) {
        if (after != null) {
            text.add(key + " from " + before + " to " + after);
        }
    }
}
