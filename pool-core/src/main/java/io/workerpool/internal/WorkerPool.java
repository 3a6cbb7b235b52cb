package io.workerpool.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.workerpool.Pool;
import io.workerpool.PoolStats;
import io.workerpool.Task;
import io.workerpool.TaskInterceptor;
import io.workerpool.internal.lifecycle.Lifecycle;
import io.workerpool.internal.outcome.CallFuture;
import io.workerpool.internal.outcome.ChainingFuture;
import io.workerpool.internal.outcome.TaskFuture;
import io.workerpool.internal.support.Deadline;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The public interface, put in terms of the engine. A task is prepared, then admitted, then queued. */
public final class WorkerPool implements Pool {

    private final Engine engine;

    private WorkerPool(Settings settings) {
        engine = new Engine(settings);
    }

    public static Pool start(Settings settings) {
        WorkerPool pool = new WorkerPool(settings);
        for (int started = 0; started < settings.minWorkers(); started++) {
            pool.startWorker();
        }
        return pool;
    }

    /** A pool that is not one of ours, such as a proxy, can only be closed by itself, in what is left of its grace. */
    public static boolean closeTogether(Map<? extends Pool, Duration> graces) {
        Map<Engine, Duration> engines = new LinkedHashMap<>();
        Map<Pool, Deadline> others = new LinkedHashMap<>();
        graces.forEach((pool, grace) -> {
            if (pool instanceof WorkerPool own) {
                engines.put(own.engine, grace);
            } else {
                others.put(pool, Deadline.after(grace));
            }
        });
        boolean finished = Closing.together(engines);
        for (Map.Entry<Pool, Deadline> other : others.entrySet()) {
            finished &= other.getKey()
                    .close(Duration.ofNanos(Math.max(0, other.getValue().remaining())));
        }
        return finished;
    }

    @Override
    public void addTask(Task task) {
        add(engine.interceptors.entryFor(task));
    }

    @Override
    public void execute(Runnable task) {
        add(engine.interceptors.entryFor(task));
    }

    @Override
    public boolean tryAddTask(Task task) {
        return tryAddTask(task, Duration.ZERO);
    }

    @Override
    public boolean tryAddTask(Task task, Duration wait) {
        Object entry = engine.interceptors.entryFor(task);
        // However long it is, a timed wait must not pass for one without limit, which may go beyond the bound.
        if (!engine.admission.tryAdmit(Math.min(NANOSECONDS.convert(wait), Deadline.UNLIMITED - 1))) {
            return false;
        }
        engine.enqueue(entry, null);
        return true;
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
        return addFuture(new CallFuture<>(engine.outcomes, task));
    }

    @Override
    public CompletableFuture<?> submit(Runnable task) {
        return submit(Executors.callable(task));
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result) {
        return submit(Executors.callable(task, result));
    }

    @Override
    public CompletableFuture<@Nullable Void> submitTask(Task task) {
        requireNonNull(task, "task");
        return submit(() -> {
            task.run();
            return null;
        });
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submitStage(
            Callable<? extends @Nullable CompletionStage<T>> task) {
        return addFuture(new ChainingFuture<>(engine.outcomes, task));
    }

    private void add(Object entry) {
        engine.admission.admit();
        engine.enqueue(entry, null);
    }

    private <T extends @Nullable Object> CompletableFuture<T> addFuture(TaskFuture<T> future) {
        engine.interceptors.prepare(future);
        engine.admission.admit();
        engine.enqueue(future, future);
        return future;
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        return new Invocation<>(engine, tasks, Deadline.UNLIMITED).all();
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException {
        return new Invocation<>(engine, tasks, unit.toNanos(timeout)).all();
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException {
        try {
            return new Invocation<>(engine, tasks, Deadline.UNLIMITED).any();
        } catch (TimeoutException impossible) {
            throw new AssertionError("A wait without limit timed out", impossible);
        }
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return new Invocation<>(engine, tasks, unit.toNanos(timeout)).any();
    }

    @Override
    public String name() {
        return engine.name();
    }

    @Override
    public int capacity() {
        return engine.capacity();
    }

    @Override
    public int queueCapacity() {
        return engine.settings.queueCapacity();
    }

    @Override
    public int runningWorkers() {
        return engine.workers.alive();
    }

    @Override
    public int queueDepth() {
        return engine.gauges.queueDepth();
    }

    @Override
    public PoolStats stats() {
        return engine.gauges.stats(runningWorkers(), engine.admission.rejected(), engine.places.timesGivenWay());
    }

    @Override
    public boolean startWorker() {
        return !isShutdown() && engine.workers.startAhead();
    }

    @Override
    public void addInterceptor(TaskInterceptor interceptor) {
        engine.interceptors.add(interceptor);
    }

    @Override
    public boolean awaitIdle(Duration wait) throws InterruptedException {
        return IdleWait.await(engine, Deadline.after(wait));
    }

    @Override
    public void shutdown() {
        engine.shutDown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        return engine.stop(null);
    }

    @Override
    public boolean close(Duration grace) {
        return Closing.together(Map.of(engine, grace));
    }

    @Override
    public void close() {
        Closing.withoutLimit(engine);
    }

    @Override
    public boolean isShutdown() {
        return engine.lifecycle.hasReached(Lifecycle.State.DRAINING);
    }

    @Override
    public boolean isTerminated() {
        return engine.lifecycle.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return engine.lifecycle.awaitTermination(unit.toNanos(timeout));
    }

    @Override
    public String toString() {
        return "Pool '" + name() + "' (" + engine.gauges.describeCounts() + ")";
    }
}
