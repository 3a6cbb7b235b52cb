package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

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
import org.jspecify.annotations.Nullable;

/** One call of {@code invokeAll} or {@code invokeAny}. Its time limit covers the waits for room too. */
final class Invocation<T extends @Nullable Object> {

    private final Engine engine;
    private final JobBatch<T> batch;
    private final List<Callable<T>> tasks;
    private final Deadline deadline;
    private final List<Future<T>> futures = new ArrayList<>();

    Invocation(ConfiguredSubmitter submitter, Collection<? extends Callable<T>> tasks, long nanos) {
        this.engine = submitter.engine;
        this.batch = new JobBatch<>(submitter, false);
        this.tasks = List.copyOf(tasks);
        this.deadline = Deadline.after(nanos);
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
            cancelAll();
        }
        while (futures.size() < tasks.size()) {
            CompletableFuture<T> neverSubmitted = new CompletableFuture<>();
            neverSubmitted.cancel(false);
            futures.add(neverSubmitted);
        }
        return futures;
    }

    T any() throws InterruptedException, ExecutionException, TimeoutException {
        if (tasks.isEmpty()) {
            throw new IllegalArgumentException("invokeAny needs at least one task");
        }
        PoolFuture<T> winner = new PoolFuture<>(engine.futures, null);
        AtomicInteger notFailed = new AtomicInteger(tasks.size());
        try {
            for (Callable<T> task : tasks) {
                JobFuture<T> future = submit(task);
                if (future == null) {
                    break;
                }
                winner.needs(future);
                PoolFuture.onCompletion(future, (result, failure) -> {
                    if (failure == null && winner.complete(result)) {
                        batch.settle(new CancellationException());
                    } else if (failure != null && notFailed.decrementAndGet() == 0) {
                        winner.completeExceptionally(failure);
                    }
                });
            }
            return winner.get(deadline.remaining(), NANOSECONDS);
        } catch (CancellationException lastWasCancelled) {
            throw new ExecutionException(lastWasCancelled);
        } finally {
            cancelAll();
        }
    }

    /** Returns null if the time is up or the task is no longer needed. */
    private @Nullable JobFuture<T> submit(Callable<T> task) throws InterruptedException {
        if (!futures.isEmpty() && deadline.hasPassed()) {
            return null;
        }
        try {
            JobFuture<T> future = batch.add(task, deadline.remaining());
            if (future != null) {
                futures.add(future);
            }
            return future;
        } catch (RejectedExecutionException refusal) {
            if (refusal.getCause() instanceof InterruptedException interrupt) {
                Thread.interrupted();
                throw interrupt;
            }
            throw refusal;
        }
    }

    /** Backwards, so that interrupting a running task does not let one that waits begin. Each is done afterwards. */
    private void cancelAll() {
        for (int index = futures.size() - 1; index >= 0; index--) {
            futures.get(index).cancel(true);
        }
    }
}
