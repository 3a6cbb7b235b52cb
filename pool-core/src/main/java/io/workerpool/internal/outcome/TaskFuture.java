package io.workerpool.internal.outcome;

import static java.util.Objects.requireNonNull;

import io.workerpool.Task;
import io.workerpool.internal.ordering.Placed;
import io.workerpool.internal.ordering.Segment;
import io.workerpool.internal.support.Ending;
import io.workerpool.internal.support.Handles;
import io.workerpool.internal.waiting.Obstacle;
import io.workerpool.internal.waiting.Runner;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A task and its future in one object. Subclasses say what the body is. */
public abstract class TaskFuture<T extends @Nullable Object> extends Stage<T> implements Placed, Runnable {

    /*
     * The state decides who ends the task, before the future shows it, so that the room is freed first:
     *
     *   WAITING -> RUNNING -> ENDING                     the worker frees the room and completes the future
     *                         ENDING -> CHAINED          ... or leaves that to the stage that the body returned
     *   WAITING -> WITHDRAWN                             whoever completes it from outside does both
     *              WITHDRAWN -> CANCELLED                the canceller has freed the room; anyone may complete it
     *              RUNNING -> CANCELLING -> CANCELLED    the canceller completes it; the worker frees the room later
     *
     * A worker does not leave a task while it is CANCELLING, so the interrupt cannot reach the next one.
     */

    private static final int WAITING = 0;
    private static final int RUNNING = 1;
    private static final int ENDING = 2;
    private static final int CHAINED = 3;
    private static final int WITHDRAWN = 4;
    private static final int CANCELLING = 5;
    private static final int CANCELLED = 6;

    private static final VarHandle STATE = Handles.field(MethodHandles.lookup(), TaskFuture.class, "state", int.class);

    private volatile int state;

    /** Published by the change to RUNNING, which pairs with each reader's earlier read of the state. */
    private @Nullable Runner runner;

    // Published, like the body, by the queue's slot. Cleared when the wait is over, or they would pin the queue.
    private @Nullable Segment segment;
    private int slot;

    private @Nullable Task intercepted;
    private @Nullable T value;
    private @Nullable CompletableFuture<T> continuation;

    TaskFuture(Outcomes outcomes) {
        super(outcomes);
    }

    /** Runs the body, and gives its result to {@link #returned} or {@link #continueWith}. */
    abstract void runBody() throws Exception;

    /** Lets go of the body, since a future may be kept long after its task has ended. */
    abstract void forgetBody();

    final void returned(@Nullable T result) {
        value = result;
    }

    final void continueWith(CompletableFuture<T> unfinished) {
        continuation = unfinished;
    }

    public final void intercept(UnaryOperator<Task> interceptors) {
        intercepted = interceptors.apply(this::runBody);
    }

    @Override
    public final void placedAt(Segment segment, int slot) {
        this.segment = segment;
        this.slot = slot;
    }

    /** Returns false if the task was cancelled after the runner took it from the queue. */
    public final boolean start(Runner starter) {
        runner = starter;
        if (STATE.compareAndSet(this, WAITING, RUNNING)) {
            segment = null;
            return true;
        }
        runner = null;
        return false;
    }

    /** Runs a started task and ends it, which runs the future's callbacks. */
    public final void runAndEnd(int stripe) {
        Throwable failure = null;
        try {
            if (intercepted == null) {
                runBody();
            } else {
                intercepted.run();
            }
        } catch (Throwable thrown) {
            failure = thrown;
        }
        T result = value;
        CompletableFuture<T> unfinished = continuation;
        boolean cancelled = !STATE.compareAndSet(this, RUNNING, ENDING);
        while (state == CANCELLING) {
            pause();
        }
        forget();
        // The body's interrupt is not meant for the callbacks.
        Thread.interrupted();
        outcomes.free(
                stripe, cancelled ? Ending.CANCELLED_RUNNING : failure == null ? Ending.SUCCEEDED : Ending.FAILED);
        if (!cancelled) {
            publish(result, unfinished, failure);
        }
        runner = null;
    }

    private void publish(@Nullable T result, @Nullable CompletableFuture<T> unfinished, @Nullable Throwable failure) {
        if (failure != null) {
            // Unwrapped, these two would make get() report a cancellation, or skip a level of the causes.
            boolean special = failure instanceof CancellationException || failure instanceof CompletionException;
            if (!super.completeExceptionally(special ? new CompletionException(failure) : failure)) {
                outcomes.report(failure);
            }
        } else if (unfinished == null) {
            super.complete(result);
        } else {
            state = CHAINED;
            follow(unfinished);
        }
    }

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        if (isDone()) {
            return isCancelled();
        }
        if (markCancelledIfWaiting()) {
            return terminateAfter(isCancelled());
        }
        if (STATE.compareAndSet(this, RUNNING, CANCELLING)) {
            try {
                if (mayInterruptIfRunning && runner != null) {
                    runner.thread().interrupt();
                }
            } finally {
                // Volatile: pairs with the worker's wait in runAndEnd(), which then clears the interrupt.
                state = CANCELLED;
                super.cancel(false);
            }
            return isCancelled();
        }
        // Someone else is ending it, and a future must be done when cancel() returns.
        while (!isDone() && state != CHAINED) {
            pause();
        }
        return super.cancel(false);
    }

    /**
     * A cancellation has effects before it completes the future: it interrupts the task, or frees the last room of a
     * pool that then terminates. Whoever has seen those must find the future done.
     */
    @Override
    public final boolean isDone() {
        while (!super.isDone()) {
            int current = state;
            if (current < WITHDRAWN) {
                return false;
            } else if (current == CANCELLED) {
                super.cancel(false);
            } else {
                pause();
            }
        }
        return true;
    }

    @Override
    public final boolean isCancelled() {
        return isDone() && super.isCancelled();
    }

    @Override
    public final boolean isCompletedExceptionally() {
        return isDone() && super.isCompletedExceptionally();
    }

    @Override
    public final boolean complete(@Nullable T result) {
        return withdraw() ? terminateAfter(super.complete(result)) : super.complete(result);
    }

    @Override
    public final boolean completeExceptionally(Throwable failure) {
        requireNonNull(failure, "failure");
        return withdraw() ? terminateAfter(super.completeExceptionally(failure)) : super.completeExceptionally(failure);
    }

    /** Does nothing. A future is a runnable only so that {@code shutdownNow} can hand it back, already cancelled. */
    @Override
    public final void run() {}

    /** Cancels the task if it has not started, but leaves the callbacks to the first who asks whether it is done. */
    final boolean markCancelledIfWaiting() {
        if (!withdraw()) {
            return false;
        }
        state = CANCELLED;
        return true;
    }

    /** Returns the runner of the body, or the pool's places while it waits for one, or null once it is ending. */
    final @Nullable Obstacle obstacle() {
        int current = state;
        return current == WAITING ? outcomes.places : current == RUNNING ? runner : null;
    }

    final boolean isChained() {
        return state == CHAINED;
    }

    @Override
    final @Nullable Runner inCallbacks() {
        return state == ENDING || state == CHAINED ? runner : null;
    }

    /** Tells whether the task still waits to start. If asked to take it out of the queue, tells whether it did. */
    public final boolean isQueued(boolean take) {
        return state == WAITING && (!take || leaveQueue());
    }

    /** Returns false if a worker has taken it. */
    private boolean leaveQueue() {
        Segment placed = segment;
        return placed != null && outcomes.queue.remove(this, placed, slot);
    }

    private boolean withdraw() {
        if (!STATE.compareAndSet(this, WAITING, WITHDRAWN)) {
            return false;
        }
        leaveQueue();
        segment = null;
        forget();
        outcomes.free(0, Ending.CANCELLED_WAITING);
        return true;
    }

    /** Called once the future is complete, so that a terminated pool has none that is not. */
    private boolean terminateAfter(boolean completed) {
        outcomes.lifecycle.tryTerminate();
        return completed;
    }

    private void forget() {
        forgetBody();
        intercepted = null;
        value = null;
        continuation = null;
    }

    /** Waits out another thread's few steps between two states. Nobody signals their end, as this is so rare. */
    private static void pause() {
        LockSupport.parkNanos(1_000);
    }
}
