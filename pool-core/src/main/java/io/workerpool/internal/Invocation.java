package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.workerpool.internal.outcome.CallFuture;
import io.workerpool.internal.outcome.Stage;
import io.workerpool.internal.outcome.TaskFuture;
import io.workerpool.internal.support.Deadline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One call of {@code invokeAll} or {@code invokeAny}. Its time limit covers the waits for room too. */
final class Invocation<T extends @Nullable Object> {

    private final Engine engine;
    private final List<Callable<T>> tasks;
    private final Deadline deadline;
    private final List<Future<T>> futures = new ArrayList<>();

    Invocation(Engine engine, Collection<? extends Callable<T>> tasks, long nanos) {
        this.engine = engine;
        this.tasks = List.copyOf(tasks);
        this.deadline = Deadline.after(nanos);
    }

    List<Future<T>> all() throws InterruptedException {
        try {
            for (Callable<T> task : tasks) {
                if (submit(task, () -> false) == null) {
                    break;
                }
            }
            for (Future<T> future : futures) {
                try {
                    future.get(deadline.remaining(), NANOSECONDS);
                } catch (ExecutionException | CancellationException keptInFuture) {
                    // The caller reads each outcome from its future.
                } catch (TimeoutException late) {
                    break;
                }
            }
        } finally {
            cancelUnfinished();
        }
        while (futures.size() < tasks.size()) {
            CompletableFuture<T> neverSubmitted = new CompletableFuture<>();
            neverSubmitted.cancel(false);
            futures.add(neverSubmitted);
        }
        return futures;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback passes every outcome on to the winner.
    T any() throws InterruptedException, ExecutionException, TimeoutException {
        if (tasks.isEmpty()) {
            throw new IllegalArgumentException("invokeAny needs at least one task");
        }
        Thread caller = Thread.currentThread();
        Stage<T> winner = new Stage<>(engine.outcomes);
        AtomicInteger notFailed = new AtomicInteger(tasks.size());
        try {
            for (Callable<T> task : tasks) {
                TaskFuture<T> future = submit(task, winner::isDone);
                if (future == null) {
                    break;
                }
                winner.needs(future);
                future.whenComplete((result, failure) -> {
                    if (failure == null && winner.complete(result)) {
                        // It may be waiting for room for a task that is no longer needed.
                        LockSupport.unpark(caller);
                    } else if (failure != null && notFailed.decrementAndGet() == 0) {
                        winner.completeExceptionally(failure);
                    }
                });
            }
            return winner.get(deadline.remaining(), NANOSECONDS);
        } catch (CancellationException lastWasCancelled) {
            throw new ExecutionException(lastWasCancelled);
        } finally {
            cancelUnfinished();
        }
    }

    /** Returns null if the time is up or the task is no longer needed. */
    private @Nullable TaskFuture<T> submit(Callable<T> task, BooleanSupplier needless) throws InterruptedException {
        if (!futures.isEmpty() && (deadline.hasPassed() || needless.getAsBoolean())) {
            return null;
        }
        TaskFuture<T> future = new CallFuture<>(engine.outcomes, task);
        engine.interceptors.prepare(future);
        try {
            if (!engine.admission.admitUnless(deadline.remaining(), needless)) {
                return null;
            }
        } catch (RejectedExecutionException refusal) {
            if (refusal.getCause() instanceof InterruptedException interrupt) {
                Thread.interrupted();
                throw interrupt;
            }
            throw refusal;
        }
        engine.enqueue(future, future);
        futures.add(future);
        return future;
    }

    /** Goes backwards, so that interrupting a running task does not let one that waits begin. */
    private void cancelUnfinished() {
        for (int index = futures.size() - 1; index >= 0; index--) {
            futures.get(index).cancel(true);
        }
    }
}
