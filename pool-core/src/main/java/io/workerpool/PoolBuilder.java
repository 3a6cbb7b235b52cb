package io.workerpool;

import static java.util.Objects.requireNonNull;

import io.workerpool.internal.Settings;
import io.workerpool.internal.WorkerPool;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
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
    private Threads threads = Threads.PLATFORM;
    private @Nullable Duration submitTimeout;
    private Duration queueTimeout = Duration.ZERO;
    private Duration runTimeout = Duration.ZERO;
    private Duration stuckAfter = Duration.ofMinutes(5);
    private Retry retry = Retry.attempts(1);
    private Settings.@Nullable Rate rate;
    private @Nullable BiConsumer<Object, Throwable> onFailure;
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

    /**
     * Sets the most tasks that run at once. The default is 8, or the number of processors if greater.
     *
     * @param capacity the most tasks that run at once, at least 1
     * @return this builder
     */
    public PoolBuilder capacity(int capacity) {
        this.capacity = Settings.checkCapacity(name, capacity);
        return this;
    }

    /**
     * Sets the most tasks that wait. The default is 1000. Zero means a direct hand-over, and a large value costs no
     * memory until it is used.
     *
     * @param queueCapacity the most tasks that wait, zero or more
     * @return this builder
     */
    public PoolBuilder queueCapacity(int queueCapacity) {
        this.queueCapacity = Settings.checkQueueCapacity(name, queueCapacity);
        return this;
    }

    /**
     * Sets how long a submitter waits for room. By default there is no limit; zero refuses at once.
     *
     * @param submitTimeout zero or longer
     * @return this builder
     */
    public PoolBuilder submitTimeout(Duration submitTimeout) {
        this.submitTimeout = notNegative("submitTimeout", submitTimeout);
        return this;
    }

    /**
     * Sets how many workers start up front and never retire, at most the capacity. The default is 0.
     *
     * @param minWorkers zero or more
     * @return this builder
     */
    public PoolBuilder minWorkers(int minWorkers) {
        check(minWorkers >= 0, "minWorkers", "at least 0", minWorkers);
        this.minWorkers = minWorkers;
        return this;
    }

    /**
     * Sets how long a worker stays idle before it retires. The default is 60 seconds.
     *
     * @param idleTimeout zero or longer
     * @return this builder
     */
    public PoolBuilder idleTimeout(Duration idleTimeout) {
        this.idleTimeout = notNegative("idleTimeout", idleTimeout);
        return this;
    }

    /**
     * Sets the tasks' {@linkplain Submitter#withQueueTimeout queue timeout}. The default, zero, means none.
     *
     * @param queueTimeout zero or longer
     * @return this builder
     */
    public PoolBuilder queueTimeout(Duration queueTimeout) {
        this.queueTimeout = notNegative("queueTimeout", queueTimeout);
        return this;
    }

    /**
     * Sets the tasks' {@linkplain Submitter#withRunTimeout run timeout}. The default, zero, means none.
     *
     * @param runTimeout zero or longer
     * @return this builder
     */
    public PoolBuilder runTimeout(Duration runTimeout) {
        this.runTimeout = notNegative("runTimeout", runTimeout);
        return this;
    }

    /**
     * Sets how long a task runs before it is logged and counted as stuck. The default is 5 minutes; zero is never.
     *
     * @param stuckAfter zero or longer
     * @return this builder
     */
    public PoolBuilder stuckAfter(Duration stuckAfter) {
        this.stuckAfter = notNegative("stuckAfter", stuckAfter);
        return this;
    }

    /**
     * Sets how failing tasks are {@linkplain Submitter#withRetry tried again}. By default they are not.
     *
     * @param retry the attempts, and the delays between them
     * @return this builder
     */
    public PoolBuilder retry(Retry retry) {
        this.retry = requireNonNull(retry, "retry");
        return this;
    }

    /**
     * Lets at most {@code starts} attempts start in any window of {@code period}. By default there is no limit.
     *
     * @param starts at least 1
     * @param period longer than zero
     * @return this builder
     */
    public PoolBuilder rateLimit(int starts, Duration period) {
        check(starts >= 1, "rateLimit's starts", "at least 1", starts);
        check(requireNonNull(period, "period").compareTo(Duration.ZERO) > 0, "rateLimit's period", "positive", period);
        this.rate = new Settings.Rate(starts, period);
        return this;
    }

    /**
     * Sets the kind of the workers' threads. The default is {@link Threads#PLATFORM}.
     *
     * @param threads platform, or from Java 21 virtual
     * @return this builder
     */
    public PoolBuilder threads(Threads threads) {
        this.threads = Settings.checkThreads(name, threads);
        return this;
    }

    /**
     * Sets who is told when a task that has no future fails or times out. The default logs the failure once.
     *
     * @param onFailure what takes each failure
     * @return this builder
     */
    public PoolBuilder onFailure(Consumer<Throwable> onFailure) {
        requireNonNull(onFailure, "onFailure");
        return onTaskFailure((task, failure) -> onFailure.accept(failure));
    }

    /**
     * As {@link #onFailure}, whose place it takes, for a handler that needs to know which task failed.
     *
     * @param handler gets the object that was handed in, and its failure
     * @return this builder
     */
    public PoolBuilder onTaskFailure(BiConsumer<Object, Throwable> handler) {
        this.onFailure = requireNonNull(handler, "handler");
        return this;
    }

    /**
     * Sets what makes the workers' threads. The default makes daemons that inherit nothing from a submitter. A factory
     * is called on the thread that needs the worker, and itself decides what its threads inherit.
     *
     * @param threadFactory what makes the threads; not to be combined with {@link Threads#VIRTUAL}
     * @return this builder
     */
    public PoolBuilder threadFactory(ThreadFactory threadFactory) {
        this.threadFactory = requireNonNull(threadFactory, "threadFactory");
        return this;
    }

    /**
     * Builds the pool, and starts its {@link #minWorkers}.
     *
     * @return the pool, ready for tasks
     */
    public Pool build() {
        check(minWorkers <= capacity, "minWorkers", "at most the capacity of " + capacity, minWorkers);
        check(threadFactory == null || threads == Threads.PLATFORM, "threads", "left to the threadFactory", threads);
        return WorkerPool.start(new Settings(
                name,
                new Settings.Sizes(capacity, queueCapacity),
                minWorkers,
                idleTimeout,
                threads,
                submitTimeout,
                queueTimeout,
                runTimeout,
                stuckAfter,
                retry,
                rate,
                onFailure,
                threadFactory,
                describeFixedSettings()));
    }

    private Map<String, Object> describeFixedSettings() {
        Map<String, Object> settings = new LinkedHashMap<>();
        settings.put("min-workers", minWorkers);
        settings.put("idle-timeout", idleTimeout);
        settings.put("threads", threads);
        if (submitTimeout != null) {
            settings.put("submit-timeout", submitTimeout);
        }
        putUnlessZero(settings, "queue-timeout", queueTimeout);
        putUnlessZero(settings, "run-timeout", runTimeout);
        putUnlessZero(settings, "stuck-after", stuckAfter);
        retry.describeIn(settings);
        if (rate != null) {
            settings.put("rate-limit.starts", rate.starts());
            settings.put("rate-limit.period", rate.period());
        }
        return settings;
    }

    private static void putUnlessZero(Map<String, Object> settings, String key, Duration limit) {
        if (!limit.isZero()) {
            settings.put(key, limit);
        }
    }

    private Duration notNegative(String setting, Duration value) {
        return Settings.notNegative(name, setting, value);
    }

    private void check(boolean valid, String setting, String allowed, Object value) {
        Settings.check(name, valid, setting, allowed, value);
    }
}
