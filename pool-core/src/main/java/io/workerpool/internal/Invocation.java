package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.workerpool.internal.admission.Batch;
import io.workerpool.internal.outcome.CallFuture;
import io.workerpool.internal.outcome.Stage;
import io.workerpool.internal.outcome.TaskFuture;
import io.workerpool.internal.support.Deadline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One call of {@code invokeAll} or {@code invokeAny}. Its time limit covers the waits for room too. */
final class Invocation<T extends @Nullable Object> implements Batch {

    private final View view;
    private final Engine engine;
    private final List<Callable<T>> tasks;
    private final Deadline deadline;
    private final List<Future<T>> futures = new ArrayList<>();

    /** The futures again, for the deadlock check on other threads, which drops those that have started. */
    private final Queue<TaskFuture<T>> unstarted = new ConcurrentLinkedQueue<>();

    /** Only {@code invokeAny} completes it. */
    private final Stage<T> winner;

    Invocation(View view, Collection<? extends Callable<T>> tasks, long nanos) {
        this.view = view;
        this.engine = view.engine;
        this.tasks = List.copyOf(tasks);
        this.deadline = Deadline.after(nanos);
        this.winner = new Stage<>(engine.outcomes);
    }

    List<Future<T>> all() throws InterruptedException {
        try {
            for (Callable<T> task : tasks) {
                if (submit(task) == null) {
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
            cancelAll(futures);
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
        AtomicInteger notFailed = new AtomicInteger(tasks.size());
        try {
            for (Callable<T> task : tasks) {
                TaskFuture<T> future = submit(task);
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
            cancelAll(futures);
        }
    }

    @Override
    public boolean isSettled() {
        return winner.isDone();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It is returned as a queue entry, to be run.
    public @Nullable Object queuedTask(boolean take) {
        for (Iterator<TaskFuture<T>> candidates = unstarted.iterator(); candidates.hasNext(); ) {
            TaskFuture<T> future = candidates.next();
            if (future.isQueued(take)) {
                return future;
            }
            candidates.remove();
        }
        return null;
    }

    /** Returns null if the time is up or the task is no longer needed. */
    private @Nullable TaskFuture<T> submit(Callable<T> task) throws InterruptedException {
        if (!futures.isEmpty() && (deadline.hasPassed() || isSettled())) {
            return null;
        }
        TaskFuture<T> future = new CallFuture<>(engine.outcomes, task);
        engine.interceptors.prepare(future);
        try {
            if (!engine.admission.admitNext(deadline.remaining(), this)) {
                return null;
            }
        } catch (RejectedExecutionException refusal) {
            if (refusal.getCause() instanceof InterruptedException interrupt) {
                Thread.interrupted();
                throw interrupt;
            }
            throw refusal;
        }
        view.enqueue(future);
        futures.add(future);
        unstarted.add(future);
        return future;
    }

    /** Goes backwards, so that interrupting a running task does not let one that waits begin. */
    static void cancelAll(List<? extends Future<?>> futures) {
        for (int index = futures.size() - 1; index >= 0; index--) {
            futures.get(index).cancel(true);
        }
    }
}
