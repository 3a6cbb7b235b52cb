package io.workerpool.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.workerpool.Pool;
import io.workerpool.PoolStats;
import io.workerpool.Priority;
import io.workerpool.RunningTask;
import io.workerpool.TaskInterceptor;
import io.workerpool.spi.Deferred;
import io.workerpool.spi.PoolHooks;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The public interface: the submitter with the pool's own policy, and all that concerns the pool as a whole. */
public final class WorkerPool extends ConfiguredSubmitter implements Pool {

    private WorkerPool(Settings settings) {
        super(
                new Engine(settings, new WorkerThreads(settings)),
                TaskPolicy.ofPool(
                        NANOSECONDS.convert(settings.queueTimeout()),
                        NANOSECONDS.convert(settings.runTimeout()),
                        settings.retry()),
                null);
    }

    public static Pool start(Settings settings) {
        WorkerPool pool = new WorkerPool(settings);
        for (int started = 0; started < settings.minWorkers(); started++) {
            pool.startWorker();
        }
        return pool;
    }

    public static Optional<PoolHooks> hooksOf(Pool pool) {
        return engineOf(pool).map(Hooks::new);
    }

    public static <T extends @Nullable Object> Deferred<T> defer(Pool pool, Runnable beforeBlocking) {
        PoolFuture.Origin origin = new PoolFuture.Origin(beforeBlocking);
        engineOf(pool).ifPresent(engine -> origin.contexts = engine.futures.contexts);
        return new DeferredFuture<>(origin);
    }

    /** A wrapper hides the pool, but not the submitters that it hands out. */
    private static Optional<Engine> engineOf(Pool pool) {
        return pool.withPriority(Priority.NORMAL) instanceof ConfiguredSubmitter submitter
                ? Optional.of(submitter.engine)
                : Optional.empty();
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
        boolean finished = Shutdown.together(engines);
        for (Map.Entry<Pool, Deadline> other : others.entrySet()) {
            finished &= other.getKey()
                    .close(Duration.ofNanos(Math.max(0, other.getValue().remaining())));
        }
        return finished;
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result) {
        return submitForFuture(task, Job.Body.RUN, result);
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        return new Invocation<>(this, tasks, Deadline.UNLIMITED).all();
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException {
        return new Invocation<>(this, tasks, unit.toNanos(timeout)).all();
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException {
        try {
            return new Invocation<>(this, tasks, Deadline.UNLIMITED).any();
        } catch (TimeoutException impossible) {
            throw new AssertionError("A wait without limit timed out", impossible);
        }
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return new Invocation<>(this, tasks, unit.toNanos(timeout)).any();
    }

    @Override
    public String name() {
        return engine.name;
    }

    @Override
    public int capacity() {
        return engine.sizes().capacity();
    }

    @Override
    public int queueCapacity() {
        return engine.sizes().queueCapacity();
    }

    @Override
    public int runningWorkers() {
        return engine.workers.idle.alive();
    }

    @Override
    public int queueDepth() {
        return engine.gauges.queueDepth();
    }

    @Override
    public int freePlaces() {
        return isShutdown() ? 0 : engine.gauges.freePlaces();
    }

    @Override
    public PoolStats stats() {
        return engine.gauges.stats();
    }

    @Override
    public List<RunningTask> runningTasks() {
        return engine.monitor.runningTasks.list();
    }

    @Override
    public Map<String, Object> settings() {
        Settings.Sizes sizes = engine.sizes();
        Map<String, Object> settings = new LinkedHashMap<>();
        settings.put("capacity", sizes.capacity());
        settings.put("queue-capacity", sizes.queueCapacity());
        settings.putAll(engine.settings.description());
        return settings;
    }

    @Override
    public void resize(int capacity, int queueCapacity) {
        String pool = engine.name;
        int least = engine.settings.minWorkers();
        var sizes = new Settings.Sizes(
                Settings.checkCapacity(pool, capacity), Settings.checkQueueCapacity(pool, queueCapacity));
        Settings.check(pool, capacity >= least, "capacity", "at least the minWorkers of " + least, capacity);
        engine.resize(sizes);
    }

    @Override
    public void pause() {
        engine.setPaused(true);
    }

    @Override
    public void resume() {
        engine.setPaused(false);
    }

    @Override
    public boolean isPaused() {
        return engine.queue.gate.paused;
    }

    @Override
    public void onTermination(Runnable action) {
        engine.lifecycle.onTermination(requireNonNull(action, "action"));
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
        return Shutdown.together(Map.of(engine, grace));
    }

    @Override
    public void close() {
        Shutdown.withoutLimit(engine);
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
