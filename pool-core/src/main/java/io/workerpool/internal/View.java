package io.workerpool.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.workerpool.Mapper;
import io.workerpool.Priority;
import io.workerpool.Retry;
import io.workerpool.Submitter;
import io.workerpool.Task;
import io.workerpool.TaskGroup;
import io.workerpool.internal.ordering.Key;
import io.workerpool.internal.outcome.CallFuture;
import io.workerpool.internal.outcome.ChainingFuture;
import io.workerpool.internal.outcome.Entries;
import io.workerpool.internal.outcome.Policy;
import io.workerpool.internal.outcome.TaskFuture;
import io.workerpool.internal.support.Deadline;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A way into a pool, with the policy that its tasks get. A task is prepared, then admitted, then queued. */
class View implements Submitter {

    final Engine engine;

    private final Policy policy;
    private final @Nullable Key key;

    View(Engine engine, Policy policy, @Nullable Key key) {
        this.engine = engine;
        this.policy = policy;
        this.key = key;
    }

    @Override
    public final void addTask(Task task) {
        Object entry = engine.interceptors.entryFor(task);
        engine.admission.admit();
        engine.enqueue(entry, policy, key);
    }

    @Override
    public final void execute(Runnable task) {
        Object entry = engine.interceptors.entryFor(task);
        engine.admission.admit();
        engine.enqueue(entry, policy.forRunnable(), key);
    }

    @Override
    public final boolean tryAddTask(Task task) {
        return tryAddTask(task, Duration.ZERO);
    }

    @Override
    public final boolean tryAddTask(Task task, Duration wait) {
        Object entry = engine.interceptors.entryFor(task);
        // However long it is, a timed wait must not pass for one without limit, which may go beyond the bound.
        if (!engine.admission.tryAdmit(Math.min(NANOSECONDS.convert(wait), Deadline.UNLIMITED - 1))) {
            return false;
        }
        engine.enqueue(entry, policy, key);
        return true;
    }

    @Override
    public final <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
        return add(new CallFuture<>(engine.outcomes, task));
    }

    @Override
    public final CompletableFuture<?> submit(Runnable task) {
        return submit(Entries.<@Nullable Void>returning(task, null));
    }

    @Override
    public final CompletableFuture<@Nullable Void> submitTask(Task task) {
        return submit(Entries.<@Nullable Void>returning(task, null));
    }

    @Override
    public final <T extends @Nullable Object> CompletableFuture<T> submitStage(
            Callable<? extends @Nullable CompletionStage<T>> task) {
        return add(new ChainingFuture<>(engine.outcomes, task));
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
        return withKey(key, 1);
    }

    @Override
    public final Submitter withKey(Object key, int limit) {
        Settings.check(engine.name(), limit >= 1, "A key's limit", "at least 1", limit);
        return new View(engine, policy, new Key(key, limit));
    }

    @Override
    public final Submitter withPriority(Priority priority) {
        return new View(engine, policy.withPriority(requireNonNull(priority, "priority")), key);
    }

    @Override
    public final Submitter withQueueTimeout(Duration limit) {
        return new View(engine, policy.withQueueTimeout(nanos("queueTimeout", limit)), key);
    }

    @Override
    public final Submitter withRunTimeout(Duration limit) {
        return new View(engine, policy.withRunTimeout(nanos("runTimeout", limit)), key);
    }

    @Override
    public final Submitter withRetry(Retry retry) {
        return new View(engine, policy.withRetry(retry.orElse(policy.retry())), key);
    }

    /** Queues a future that the caller has had intercepted and admitted. */
    final void enqueue(TaskFuture<?> future) {
        engine.enqueue(future, policy, key);
    }

    private <T extends @Nullable Object> CompletableFuture<T> add(TaskFuture<T> future) {
        engine.interceptors.prepare(future);
        engine.admission.admit();
        enqueue(future);
        return future;
    }

    private long nanos(String setting, Duration limit) {
        return NANOSECONDS.convert(Settings.notNegative(engine.name(), setting, limit));
    }
}
