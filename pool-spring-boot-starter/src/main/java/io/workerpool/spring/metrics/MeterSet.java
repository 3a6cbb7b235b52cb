package io.workerpool.spring.metrics;

import static io.micrometer.core.instrument.binder.BaseUnits.TASKS;
import static io.micrometer.core.instrument.binder.BaseUnits.THREADS;

import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.workerpool.Pool;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pool's meters in one registry.
 *
 * <p>Each reading asks the pool afresh, so none is stale and no counter can go back. A scrape thus passes over a pool's
 * workers fourteen times, with no lock that a submitter takes.
 */
final class MeterSet {

    private final Pool pool;
    private final MeterRegistry registry;

    // As the registry returned them: its filters may have changed their names and tags.
    private final List<Meter> meters = new ArrayList<>();

    private final BoundTimer waitTimer;
    private final BoundTimer runTimer;

    MeterSet(Pool pool, MeterRegistry registry) {
        this.pool = pool;
        this.registry = registry;
        addGauges();
        addCounters();
        addExecutorMeters();
        waitTimer = timer("pool.task.wait", "Time from a task's submission to its first start");
        runTimer = timer("pool.task.run", "Time that one attempt at a task ran");
    }

    BoundTimer waitTimer() {
        return waitTimer;
    }

    BoundTimer runTimer() {
        return runTimer;
    }

    Clock clock() {
        return registry.config().clock();
    }

    void remove() {
        meters.forEach(registry::remove);
    }

    private void addGauges() {
        gauge("pool.workers.running", null, "Workers alive, busy or idle", Reading.RUNNING_WORKERS);
        gauge("pool.workers.busy", null, "Workers in a task or its callbacks", Reading.BUSY_WORKERS);
        gauge("pool.queue.depth", null, "Tasks accepted and waiting to start", Reading.QUEUE_DEPTH);
        gauge("pool.capacity", null, "Most tasks that run at once", Reading.CAPACITY);
        gauge("pool.queue.capacity", null, "Most tasks that wait while all workers are busy", Reading.QUEUE_CAPACITY);
        gauge("pool.submitters.waiting", null, "Threads waiting for room", Reading.WAITING_SUBMITTERS);
        gauge("pool.tasks.stuck", null, "Tasks running for longer than stuck-after", Reading.STUCK);
    }

    private void addCounters() {
        outcome("succeeded", Reading.SUCCEEDED);
        outcome("failed", Reading.FAILED);
        outcome("timed_out", Reading.TIMED_OUT);
        outcome("cancelled", Reading.CANCELLED);
        outcome("rejected", Reading.REJECTED);
        add(counter("pool.tasks.retried", "Attempts that failed and were to be tried again", Reading.RETRIED));
    }

    /** Units and descriptions are those of {@code ExecutorServiceMetrics}: in Prometheus they share one family. */
    private void addExecutorMeters() {
        add(counter(
                        "executor.completed",
                        "The approximate total number of tasks that have completed execution",
                        Reading.COMPLETED)
                .baseUnit(TASKS));
        gauge(
                "executor.active",
                THREADS,
                "The approximate number of threads that are actively executing tasks",
                Reading.BUSY_WORKERS);
        gauge(
                "executor.queued",
                TASKS,
                "The approximate number of tasks that are queued for execution",
                Reading.QUEUE_DEPTH);
        gauge(
                "executor.queue.remaining",
                TASKS,
                "The number of additional elements that this queue can ideally accept without blocking",
                Reading.QUEUE_REMAINING);
        gauge("executor.pool.size", THREADS, "The current number of threads in the pool", Reading.RUNNING_WORKERS);
        // A JDK pool queues from its core size on, and this one from its capacity.
        gauge("executor.pool.core", THREADS, "The core number of threads for the pool", Reading.CAPACITY);
        gauge("executor.pool.max", THREADS, "The maximum allowed number of threads in the pool", Reading.CAPACITY);
    }

    private void gauge(String name, @Nullable String unit, String description, Reading value) {
        meters.add(Gauge.builder(name, pool, value)
                .description(description)
                .baseUnit(unit)
                .tag("name", pool.name())
                .register(registry));
    }

    private void outcome(String outcome, Reading count) {
        add(counter("pool.tasks", "Tasks by how they ended", count).tag("outcome", outcome));
    }

    private FunctionCounter.Builder<Pool> counter(String name, String description, Reading count) {
        return FunctionCounter.builder(name, pool, count).description(description);
    }

    private void add(FunctionCounter.Builder<Pool> counter) {
        meters.add(counter.tag("name", pool.name()).register(registry));
    }

    private BoundTimer timer(String name, String description) {
        Timer timer = Timer.builder(name)
                .description(description)
                .tag("name", pool.name())
                .register(registry);
        meters.add(timer);
        return BoundTimer.of(registry, timer);
    }
}
