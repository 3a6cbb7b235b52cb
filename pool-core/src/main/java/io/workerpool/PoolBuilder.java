package io.workerpool;

import static java.util.Objects.requireNonNull;

import io.workerpool.internal.Settings;
import io.workerpool.internal.WorkerPool;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects a pool's settings. A bad value is refused on the spot, with an {@link IllegalArgumentException}. */
public final class PoolBuilder {

    private static final AtomicLong NUMBERED_POOLS = new AtomicLong();

    private final String name;
    private int capacity = Math.max(8, Runtime.getRuntime().availableProcessors());
    private int queueCapacity = 1000;
    private int minWorkers;
    private Duration idleTimeout = Duration.ofSeconds(60);
    private @Nullable Duration submitTimeout;
    private @Nullable Consumer<Throwable> onFailure;
    private @Nullable ThreadFactory threadFactory;

    PoolBuilder(String name) {
        if (requireNonNull(name, "name").isBlank() || name.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException("A pool's name must not be blank or contain control characters");
        }
        this.name = name;
    }

    static PoolBuilder numbered() {
        return new PoolBuilder("pool-" + NUMBERED_POOLS.incrementAndGet());
    }

    /** Sets the most tasks that run at once. The default is 8, or the number of processors if greater. */
    public PoolBuilder capacity(int capacity) {
        check(capacity >= 1, "capacity", "at least 1", capacity);
        this.capacity = capacity;
        return this;
    }

    /**
     * Sets the most tasks that wait. The default is 1000. Zero means a direct hand-over, and a large value costs no
     * memory until it is used.
     */
    public PoolBuilder queueCapacity(int queueCapacity) {
        check(queueCapacity >= 0, "queueCapacity", "at least 0", queueCapacity);
        this.queueCapacity = queueCapacity;
        return this;
    }

    /** Sets how long a submitter waits for room. By default there is no limit; zero refuses at once. */
    public PoolBuilder submitTimeout(Duration submitTimeout) {
        this.submitTimeout = notNegative("submitTimeout", submitTimeout);
        return this;
    }

    /** Sets how many workers start up front and never retire, at most the capacity. The default is 0. */
    public PoolBuilder minWorkers(int minWorkers) {
        check(minWorkers >= 0, "minWorkers", "at least 0", minWorkers);
        this.minWorkers = minWorkers;
        return this;
    }

    /** Sets how long a worker stays idle before it retires. The default is 60 seconds. */
    public PoolBuilder idleTimeout(Duration idleTimeout) {
        this.idleTimeout = notNegative("idleTimeout", idleTimeout);
        return this;
    }

    /** Sets who is told, on the worker, when a task that has no future fails. The default logs the failure once. */
    public PoolBuilder onFailure(Consumer<Throwable> onFailure) {
        this.onFailure = requireNonNull(onFailure, "onFailure");
        return this;
    }

    /**
     * Sets what makes the workers' threads. The default makes daemons that inherit nothing from a submitter. A factory
     * is called on the thread that needs the worker, and itself decides what its threads inherit.
     */
    public PoolBuilder threadFactory(ThreadFactory threadFactory) {
        this.threadFactory = requireNonNull(threadFactory, "threadFactory");
        return this;
    }

    /** Builds the pool, and starts its {@link #minWorkers}. */
    public Pool build() {
        check(minWorkers <= capacity, "minWorkers", "at most the capacity of " + capacity, minWorkers);
        return WorkerPool.start(new Settings(
                name, capacity, queueCapacity, minWorkers, idleTimeout, submitTimeout, onFailure, threadFactory));
    }

    private Duration notNegative(String setting, Duration value) {
        check(!requireNonNull(value, setting).isNegative(), setting, "zero or more", value);
        return value;
    }

    private void check(boolean valid, String setting, String allowed, Object value) {
        if (!valid) {
            throw new IllegalArgumentException(
                    setting + " must be " + allowed + ", but was " + value + " (pool '" + name + "')");
        }
    }
}
