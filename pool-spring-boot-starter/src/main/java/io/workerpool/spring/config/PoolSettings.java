package io.workerpool.spring.config;

import io.workerpool.Pool;
import io.workerpool.PoolBuilder;
import java.time.Duration;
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
 */
public record PoolSettings(
        int capacity,
        int queueCapacity,
        @Nullable Duration submitTimeout,
        int minWorkers,
        Duration idleTimeout,
        Duration shutdownTimeout,
        boolean propagateContext) {

    static final PoolSettings BUILT_IN = new PoolSettings(
            Math.max(8, Runtime.getRuntime().availableProcessors()),
            1000,
            null,
            0,
            Duration.ofMinutes(1),
            Duration.ofSeconds(20),
            true);

    /** Returns these settings with those that {@code values} sets replaced. */
    PoolSettings with(SettingValues values) {
        return new PoolSettings(
                values.count(Setting.CAPACITY, 1, capacity),
                values.count(Setting.QUEUE_CAPACITY, 0, queueCapacity),
                values.limit(Setting.SUBMIT_TIMEOUT, submitTimeout),
                values.count(Setting.MIN_WORKERS, 0, minWorkers),
                values.duration(Setting.IDLE_TIMEOUT, idleTimeout),
                values.duration(Setting.SHUTDOWN_TIMEOUT, shutdownTimeout),
                values.flag(Setting.PROPAGATE_CONTEXT, propagateContext));
    }

    Pool build(String name) {
        PoolBuilder builder = Pool.builder(name)
                .capacity(capacity)
                .queueCapacity(queueCapacity)
                .minWorkers(minWorkers)
                .idleTimeout(idleTimeout)
                .onFailure(SelfReportingFailure.handlerFor(name));
        if (submitTimeout != null) {
            builder.submitTimeout(submitTimeout);
        }
        return builder.build();
    }
}
