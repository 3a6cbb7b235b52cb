package io.workerpool.internal.outcome;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.workerpool.internal.support.Deadline;
import io.workerpool.internal.waiting.Runner;
import io.workerpool.internal.waiting.Watch;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A pool's future, or one derived from it. A wait on it spins first, and the deadlock check can see it. */
public class Stage<T extends @Nullable Object> extends Derivations<T> {

    final Outcomes outcomes;

    public Stage(Outcomes outcomes) {
        this.outcomes = outcomes;
    }

    @Override
    public final <U> CompletableFuture<U> newIncompleteFuture() {
        Stage<U> derived = new Stage<>(outcomes);
        derived.derivesFrom(this);
        return derived;
    }

    @Override
    public final T get() throws InterruptedException, ExecutionException {
        if (!doneAfterSpin()) {
            awaitOnRunner(Deadline.after(Deadline.UNLIMITED));
        }
        return super.get();
    }

    @Override
    public final T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        Deadline deadline = Deadline.after(unit.toNanos(timeout));
        if (timeout > 0 && !doneAfterSpin()) {
            awaitOnRunner(deadline);
        }
        return super.get(deadline.remaining(), NANOSECONDS);
    }

    @Override
    public final T join() {
        if (!doneAfterSpin()) {
            joinOnRunner();
        }
        return super.join();
    }

    /** Completes this future as that one completes. */
    @SuppressWarnings("FutureReturnValueIgnored") // Its failure is the one that is passed on.
    final void follow(CompletableFuture<T> source) {
        needs(source);
        source.whenComplete((result, failure) -> Relay.run(() -> {
            if (failure == null) {
                complete(result);
            } else {
                completeExceptionally(failure);
            }
        }));
    }

    private boolean doneAfterSpin() {
        return isDone() || outcomes.spinner.spinUntil(this::isDone, 0);
    }

    private void joinOnRunner() {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    awaitOnRunner(Deadline.after(Deadline.UNLIMITED));
                    return;
                } catch (InterruptedException deferred) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns at once on any other thread, which cannot be part of a pool's deadlock. */
    private void awaitOnRunner(Deadline deadline) throws InterruptedException {
        Runner runner = Runner.current();
        if (runner == null) {
            return;
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        FutureWait wait = new FutureWait(runner, this);
        try (Watch watch = Watch.begin(wait)) {
            while (!isDone() && !deadline.hasPassed()) {
                wait.checkKeys();
                try {
                    super.get(Math.min(watch.check(), deadline.remaining()), NANOSECONDS);
                } catch (TimeoutException | ExecutionException | CancellationException reportedByCaller) {
                    // The loop's condition tells them apart.
                }
            }
        }
    }
}
