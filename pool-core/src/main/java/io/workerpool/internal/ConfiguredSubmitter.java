package io.workerpool.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.workerpool.Mapper;
import io.workerpool.Priority;
import io.workerpool.Retry;
import io.workerpool.Submitter;
import io.workerpool.Task;
import io.workerpool.TaskGroup;
import io.workerpool.internal.Admission.Request;
import io.workerpool.internal.Job.Body;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A way into a pool, with the policy and the key that its tasks get. */
class ConfiguredSubmitter implements Submitter {

    final Engine engine;

    private final TaskPolicy policy;
    private final @Nullable JobKey key;

    ConfiguredSubmitter(Engine engine, TaskPolicy policy, @Nullable JobKey key) {
        this.engine = engine;
        this.policy = policy;
        this.key = key;
    }

    @Override
    public final void addTask(Task task) {
        add(task, policy, Request.SUBMIT);
    }

    @Override
    public final void execute(Runnable task) {
        add(task, policy.forRunnable(), Request.SUBMIT);
    }

    @Override
    public final boolean tryAddTask(Task task) {
        return add(task, policy, Request.TRY_NOW);
    }

    @Override
    public final boolean tryAddTask(Task task, Duration wait) {
        // However long it is, a timed wait must not pass for one without limit, which may go beyond the bound.
        return add(task, policy, new Request(Math.min(NANOSECONDS.convert(wait), Deadline.UNLIMITED - 1), true, null));
    }

    @Override
    public final <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
        return submitForFuture(task, Body.CALL, null);
    }

    @Override
    public final CompletableFuture<?> submit(Runnable task) {
        return submitForFuture(task, Body.RUN, null);
    }

    @Override
    public final CompletableFuture<@Nullable Void> submitTask(Task task) {
        return this.<@Nullable Void>submitForFuture(task, Body.RUN, null);
    }

    @Override
    public final <T extends @Nullable Object> CompletableFuture<T> submitStage(
            Callable<? extends @Nullable CompletionStage<T>> task) {
        return submitForFuture(task, Body.CALL_FOR_STAGE, null);
    }

    @Override
    public final <T extends @Nullable Object> TaskGroup<T> group() {
        return new Group<>(this);
    }

    @Override
    public final <T extends @Nullable Object, R extends @Nullable Object> Stream<R> map(
            Stream<T> items, Mapper<? super T, ? extends R> work) {
        return ParallelMap.stream(this, items, work);
    }

    @Override
    public final Submitter withKey(Object key) {
        return new ConfiguredSubmitter(engine, policy, new JobKey(key, 1));
    }

    @Override
    public final Submitter withKey(Object key, int limit) {
        Settings.check(engine.name, limit >= 1, "A key's limit", "at least 1", limit);
        return new ConfiguredSubmitter(engine, policy, new JobKey(key, limit));
    }

    @Override
    public final Submitter withPriority(Priority priority) {
        return with(policy.withPriority(requireNonNull(priority, "priority")));
    }

    @Override
    public final Submitter withQueueTimeout(Duration limit) {
        return with(policy.withQueueTimeout(nanos("queueTimeout", limit)));
    }

    @Override
    public final Submitter withRunTimeout(Duration limit) {
        return with(policy.withRunTimeout(nanos("runTimeout", limit)));
    }

    @Override
    public final Submitter withRetry(Retry retry) {
        return with(policy.withRetry(retry.orElse(policy.retry())));
    }

    /** A task that only has to be run is queued as it is, which spares an object for each. */
    private boolean add(Object task, TaskPolicy rules, Request request) {
        requireNonNull(task, "task");
        Worker parent = Worker.current();
        if (key != null
                || rules.needsJob()
                || !engine.interceptors.isEmpty()
                || (parent != null && Children.mayBeAwaited(task))) {
            return submit(new Job(engine, rules, task, Body.RUN), parent, request);
        }
        if (parent != null) {
            parent.lastChild = task;
        }
        return engine.submit(task, rules.priority(), request);
    }

    /** {@code result} is for a body that has none of its own. */
    final <T extends @Nullable Object> JobFuture<T> submitForFuture(Object task, Body body, @Nullable T result) {
        JobFuture<T> future = newFuture(task, body);
        future.job().result = result;
        submit(future.job(), Worker.current(), Request.SUBMIT);
        return future;
    }

    /** Returns null if {@code nanos} pass first, or the batch is settled. */
    final <T extends @Nullable Object> @Nullable JobFuture<T> submitTo(
            JobBatch<T> batch, Callable<? extends T> task, Request request) {
        JobFuture<T> future = newFuture(task, Body.CALL);
        future.job().batch = batch;
        return submit(future.job(), Worker.current(), request) ? future : null;
    }

    private <T extends @Nullable Object> JobFuture<T> newFuture(Object task, Body body) {
        Job job = new Job(engine, policy, requireNonNull(task, "task"), body);
        JobFuture<T> future = new JobFuture<>(job);
        job.future = future;
        return future;
    }

    private boolean submit(Job job, @Nullable Worker parent, Request request) {
        job.intercept();
        if (parent != null) {
            parent.adopt(job);
        }
        return key == null ? engine.submit(job, job.policy.priority(), request) : engine.submitKeyed(job, key, request);
    }

    private Submitter with(TaskPolicy changed) {
        return new ConfiguredSubmitter(engine, changed, key);
    }

    private long nanos(String setting, Duration limit) {
        return NANOSECONDS.convert(Settings.notNegative(engine.name, setting, limit));
    }
}
