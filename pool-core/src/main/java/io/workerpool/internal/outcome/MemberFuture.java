package io.workerpool.internal.outcome;

import io.workerpool.internal.ordering.Placed;
import io.workerpool.internal.waiting.Runner;
import io.workerpool.internal.waiting.Watch;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The future of one of several tasks that fail together. Users never see it, so it needs no callback to tell them. */
public final class MemberFuture<T extends @Nullable Object> extends CallFuture<T> {

    private static final long FIRST_PAUSE = 10_000;
    private static final long LONGEST_PAUSE = 5_000_000;

    private final BiConsumer<Throwable, MemberFuture<T>> onFailure;

    public MemberFuture(
            Outcomes outcomes, Callable<? extends T> body, BiConsumer<Throwable, MemberFuture<T>> onFailure) {
        super(outcomes, body);
        this.onFailure = onFailure;
    }

    /** Any later, its key or its room could let another member start. */
    @Override
    void failing(Throwable failure) {
        onFailure.accept(failure, this);
    }

    public boolean isBehindKey() {
        return !keyHolders().isEmpty();
    }

    /** Returns this task if it is in the queue, or else one there that has its key. Takes it out if asked to. */
    public @Nullable TaskFuture<?> queuedSelfOrKeyHolder(boolean take) {
        if (isQueued(take)) {
            return this;
        }
        for (Placed holder : keyHolders()) {
            if (holder instanceof TaskFuture<?> task && task.isQueued(take)) {
                return task;
            }
        }
        return null;
    }

    /** Waits until the body of a cancelled task has returned, unless it waits for the caller. Keeps an interrupt. */
    public void awaitBody() {
        if (runner() == null) {
            return;
        }
        boolean interrupted = false;
        try (Watch watch = Watch.begin(this::runner)) {
            long pause = FIRST_PAUSE;
            for (Runner runner = runner(); runner != null && !runner.isHeldUpBy(Runner.current()); runner = runner()) {
                LockSupport.parkNanos(this, Math.min(watch.check(), pause));
                interrupted |= Thread.interrupted();
                pause = Math.min(2 * pause, LONGEST_PAUSE);
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
