package io.workerpool.internal;

import static java.util.Objects.requireNonNull;

import io.workerpool.Retry;
import io.workerpool.Threads;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What the builder collected and checked. Null stands for the default, and a zero timeout for none. */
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
        @Nullable BiConsumer<Object, Throwable> onFailure,
        @Nullable ThreadFactory threadFactory,
        Map<String, Object> description) {

    /** A pool's two numbers, which change together. */
    public record Sizes(int capacity, int queueCapacity) {}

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

    public static Threads checkThreads(String pool, Threads threads) {
        if (requireNonNull(threads, "threads") == Threads.VIRTUAL) {
            String allowed = "PLATFORM on Java " + Runtime.version().feature() + " (virtual threads need Java 21)";
            check(pool, Jvm.hasVirtualThreads(), "threads", allowed, threads);
        }
        return threads;
    }

    public static Duration notNegative(String pool, String setting, Duration value) {
        check(pool, !requireNonNull(value, setting).isNegative(), setting, "zero or more", value);
        return value;
    }

    /** For a pool of the library's own, which never refuses a task and keeps no idle thread. */
    static Settings internal(String name, int capacity) {
        Duration none = Duration.ZERO;
        Sizes sizes = new Sizes(capacity, Integer.MAX_VALUE);
        return new Settings(
                name,
                sizes,
                0,
                Duration.ofSeconds(1),
                Threads.PLATFORM,
                null,
                none,
                none,
                none,
                Retry.attempts(1),
                null,
                null,
                null,
                Map.of());
    }
}
