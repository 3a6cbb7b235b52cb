package io.workerpool.internal;

import static java.util.Objects.requireNonNull;

import io.workerpool.Retry;
import io.workerpool.Threads;
import io.workerpool.internal.support.Sizes;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the builder collected and checked. Null stands for the default. */
public record Settings(
        String name,
        Sizes firstSizes,
        int minWorkers,
        Duration idleTimeout,
        Threads threads,
        @Nullable Duration submitTimeout,
        Duration queueTimeout,
        Duration runTimeout,
        Duration stuckAfter,
        Retry retry,
        @Nullable Rate rate,
        @Nullable Consumer<Throwable> onFailure,
        @Nullable ThreadFactory threadFactory,
        Map<String, Object> description) {

    /** The most starts in any period. */
    public record Rate(int starts, Duration period) {}

    /** Refuses a bad value, for the builder and for views. */
    public static void check(String pool, boolean valid, String setting, String allowed, Object value) {
        if (!valid) {
            throw new IllegalArgumentException(
                    setting + " must be " + allowed + ", but was " + value + " (pool '" + pool + "')");
        }
    }

    public static int checkCapacity(String pool, int capacity) {
        check(pool, capacity >= 1, "capacity", "at least 1", capacity);
        return capacity;
    }

    public static int checkQueueCapacity(String pool, int queueCapacity) {
        check(pool, queueCapacity >= 0, "queueCapacity", "at least 0", queueCapacity);
        return queueCapacity;
    }

    public static Duration notNegative(String pool, String setting, Duration value) {
        check(pool, !requireNonNull(value, setting).isNegative(), setting, "zero or more", value);
        return value;
    }
}
