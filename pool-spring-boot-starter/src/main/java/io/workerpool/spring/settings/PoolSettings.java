package io.workerpool.spring.settings;

import static java.util.Objects.requireNonNullElse;

import io.workerpool.Pool;
import io.workerpool.PoolBuilder;
import io.workerpool.Retry;
import io.workerpool.Threads;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One pool's settings, checked and with the defaults filled in. IDEs complete the keys under {@code pool.instances}
 * from this type.
 *
 * @param capacity Most tasks running at once, at least 1. The default is 8, or the number of processors if greater.
 * @param queueCapacity Most tasks waiting. 0 means a direct hand-over. The default is 1000.
 * @param submitTimeout How long a submitter waits for room, with a unit. 0 refuses at once. By default there is no
 *     limit.
 * @param minWorkers Workers started up front and never retired, at most the capacity. The default is 0.
 * @param idleTimeout How long a worker stays idle before it retires, with a unit. The default is 60s.
 * @param shutdownTimeout How long closing the application waits for the pool's work, with a unit. The default is 20s.
 * @param propagateContext Whether the submitter's context goes with a task. The default is true.
 * @param threads The workers' kind of thread. By default it follows spring.threads.virtual.enabled on Java 21 or later.
 * @param queueTimeout The longest wait for a task's first start, with a unit. The default, 0 or none, is no limit.
 * @param runTimeout The longest single attempt, with a unit. The default, 0 or none, is no limit.
 * @param stuckAfter When a running task is reported as stuck, with a unit. The default is 5m; 0 or none is never.
 * @param retry How a failing task is tried again.
 * @param rateLimit How often tasks may start.
 */
public record PoolSettings(
        int capacity,
        int queueCapacity,
        @Nullable Duration submitTimeout,
        int minWorkers,
        Duration idleTimeout,
        Duration shutdownTimeout,
        boolean propagateContext,
        Threads threads,
        Duration queueTimeout,
        Duration runTimeout,
        Duration stuckAfter,
        Retries retry,
        RateLimit rateLimit) {

    /**
     * The keys under {@code retry}. A delay that is not set gives way to the one that is.
     *
     * @param attempts Most attempts in all. The default is 1, which means no retry, or 10 for durable calls.
     * @param delay The first delay, which then doubles. The default is 1s (30s for durable calls), or max-delay if shorter.
     * @param maxDelay The longest delay. The default is 1m (4h for durable calls), or delay if longer.
     */
    public record Retries(
            @Nullable Integer attempts,
            @Nullable Duration delay,
            @Nullable Duration maxDelay) {

        boolean hasDelayAboveMaxDelay() {
            return delay != null && maxDelay != null && delay.compareTo(maxDelay) > 0;
        }

        private Retry inMemory() {
            return orElse(1, Duration.ofSeconds(1), Duration.ofMinutes(1));
        }

        /** By default the nine delays add up to about four hours. */
        Retry durable() {
            return orElse(10, Duration.ofSeconds(30), Duration.ofHours(4));
        }

        private Retry orElse(int defaultAttempts, Duration defaultDelay, Duration defaultMax) {
            Duration first = requireNonNullElse(delay, defaultDelay);
            Duration longest = requireNonNullElse(maxDelay, first.compareTo(defaultMax) > 0 ? first : defaultMax);
            return Retry.attempts(requireNonNullElse(attempts, defaultAttempts))
                    .withBackoff(first.compareTo(longest) > 0 ? longest : first, longest);
        }
    }

    /**
     * The keys under {@code rate-limit}.
     *
     * @param starts Most starts in any period, retries included. The default, none, is no limit.
     * @param period The window in which starts are counted, with a unit. The default is 1s.
     */
    public record RateLimit(@Nullable Integer starts, Duration period) {}

    /** Repeats the core's defaults, which its builder does not show. A test holds the two equal. */
    static PoolSettings builtIn(Threads threads) {
        return new PoolSettings(
                Math.max(8, Runtime.getRuntime().availableProcessors()),
                1000,
                null,
                0,
                Duration.ofMinutes(1),
                Duration.ofSeconds(20),
                true,
                threads,
                Duration.ZERO,
                Duration.ZERO,
                Duration.ofMinutes(5),
                new Retries(null, null, null),
                new RateLimit(null, Duration.ofSeconds(1)));
    }

    /** Returns these settings with those that {@code values} sets replaced. */
    PoolSettings with(SettingValues values) {
        return new PoolSettings(
                values.count(Setting.CAPACITY, 1, capacity),
                values.count(Setting.QUEUE_CAPACITY, 0, queueCapacity),
                values.limit(Setting.SUBMIT_TIMEOUT, submitTimeout),
                values.count(Setting.MIN_WORKERS, 0, minWorkers),
                values.duration(Setting.IDLE_TIMEOUT, idleTimeout),
                values.duration(Setting.SHUTDOWN_TIMEOUT, shutdownTimeout),
                values.flag(Setting.PROPAGATE_CONTEXT, propagateContext),
                values.threads(Setting.THREADS, threads),
                values.timeout(Setting.QUEUE_TIMEOUT, queueTimeout),
                values.timeout(Setting.RUN_TIMEOUT, runTimeout),
                values.timeout(Setting.STUCK_AFTER, stuckAfter),
                new Retries(
                        values.optionalCount(Setting.RETRY_ATTEMPTS, retry.attempts()),
                        values.optionalDuration(Setting.RETRY_DELAY, retry.delay()),
                        values.optionalDuration(Setting.RETRY_MAX_DELAY, retry.maxDelay())),
                new RateLimit(
                        values.countOrNone(Setting.RATE_LIMIT_STARTS, rateLimit.starts()),
                        values.positiveDuration(Setting.RATE_LIMIT_PERIOD, rateLimit.period())));
    }

    /** Returns, by key and for comparing, the settings that a running pool cannot change: all but its two sizes. */
    public Map<String, Object> fixedSettings() {
        Map<String, Object> fixed = new LinkedHashMap<>();
        for (Setting setting : Setting.values()) {
            if (setting != Setting.CAPACITY && setting != Setting.QUEUE_CAPACITY) {
                fixed.put(setting.key(), Optional.ofNullable(valueOf(setting)));
            }
        }
        return fixed;
    }

    private @Nullable Object valueOf(Setting setting) {
        return switch (setting) {
            case CAPACITY -> capacity;
            case QUEUE_CAPACITY -> queueCapacity;
            case SUBMIT_TIMEOUT -> submitTimeout;
            case MIN_WORKERS -> minWorkers;
            case IDLE_TIMEOUT -> idleTimeout;
            case SHUTDOWN_TIMEOUT -> shutdownTimeout;
            case PROPAGATE_CONTEXT -> propagateContext;
            case THREADS -> threads;
            case QUEUE_TIMEOUT -> queueTimeout;
            case RUN_TIMEOUT -> runTimeout;
            case STUCK_AFTER -> stuckAfter;
            case RETRY_ATTEMPTS -> retry.attempts();
            case RETRY_DELAY -> retry.delay();
            case RETRY_MAX_DELAY -> retry.maxDelay();
            case RATE_LIMIT_STARTS -> rateLimit.starts();
            case RATE_LIMIT_PERIOD -> rateLimit.period();
        };
    }

    /** Makes a pool with these settings. */
    public Pool build(String name) {
        PoolBuilder builder = Pool.builder(name)
                .capacity(capacity)
                .queueCapacity(queueCapacity)
                .minWorkers(minWorkers)
                .idleTimeout(idleTimeout)
                .threads(threads)
                .queueTimeout(queueTimeout)
                .runTimeout(runTimeout)
                .stuckAfter(stuckAfter)
                .retry(retry.inMemory());
        if (submitTimeout != null) {
            builder.submitTimeout(submitTimeout);
        }
        Integer starts = rateLimit.starts();
        if (starts != null) {
            builder.rateLimit(starts, rateLimit.period());
        }
        return builder.build();
    }
}
