package io.workerpool.internal.outcome;

import static java.util.Objects.requireNonNull;

import io.workerpool.Priority;
import io.workerpool.Task;
import io.workerpool.internal.ordering.Key;
import io.workerpool.internal.ordering.Placed;
import io.workerpool.internal.ordering.Segment;
import io.workerpool.internal.support.Ending;
import io.workerpool.internal.support.Handles;
import io.workerpool.internal.waiting.Obstacle;
import io.workerpool.internal.waiting.Runner;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A task and its future in one object. Subclasses say what the body is. */
public abstract class TaskFuture<T extends @Nullable Object> extends Stage<T> implements Placed, Runnable {

    /*
     * The state decides who ends the task, before the future shows it, so that the room is freed first:
     *
     *   WAITING -> RUNNING -> ENDING            the worker frees the room and completes the future,
     *                         ENDING -> CHAINED     or leaves that to the stage that the body returned,
     *                         ENDING -> RETRYING    or sends the task round again, to wait much as at first
     *   WAITING -> WITHDRAWN                    whoever completes it from outside, or its queue timeout, does both
     *              WITHDRAWN -> CANCELLED       the canceller has freed the room; anyone may complete the future
     *   RUNNING -> CANCELLING -> CANCELLED      the canceller completes it; the worker frees the room later
     *              CANCELLING -> ABANDONED      the same, but its run timeout may still interrupt it
     *   RUNNING -> EXPIRING -> EXPIRED          the same, for a run timeout
     *              EXPIRING -> RUNNING          a timeout that is left to the worker, or that came too late
     *
     * A worker does not leave a task while it is CANCELLING or EXPIRING, so the interrupt cannot reach the next one.
     */

    private static final int RETRYING = -1;
    private static final int WAITING = 0;
    private static final int RUNNING = 1;
    private static final int ENDING = 2;
    private static final int CHAINED = 3;
    // From here on, the future is done, or will be within a few steps of another thread.
    private static final int EXPIRING = 4;
    private static final int EXPIRED = 5;
    private static final int WITHDRAWN = 6;
    private static final int CANCELLING = 7;
    private static final int CANCELLED = 8;
    private static final int ABANDONED = 9;

    private static final VarHandle STATE = Handles.field(MethodHandles.lookup(), TaskFuture.class, "state", int.class);
    private static final VarHandle RUNNER =
            Handles.field(MethodHandles.lookup(), TaskFuture.class, "runner", Runner.class);

    /** A run timeout that the worker acts on when the body returns. */
    private record Overrun(Throwable timeout, boolean retry) {}

    private volatile int state;

    /** Published by the change to RUNNING, which pairs with each reader's earlier read of the state. */
    private @Nullable Runner runner;

    /** Published by the change from EXPIRING, which pairs with the worker's change to ENDING. */
    private @Nullable Overrun overrun;

    // Published, like the body, by the queue's slot. Cleared when the wait is over, or they would pin the queue. A
    // canceller that races with the release of a held task may miss them, and then a worker drops the entry.
    private @Nullable Segment segment;
    private int slot;

    private @Nullable Terms terms;
    private @Nullable Task intercepted;
    private @Nullable T value;
    private @Nullable CompletableFuture<T> continuation;

    TaskFuture(Outcomes outcomes) {
        super(outcomes);
    }

    /** Runs the body, and gives its result to {@link #returned} or {@link #continueWith}. */
    abstract void runBody() throws Exception;

    /** Returns what the user handed in, only to name it. Another thread may find it gone. */
    abstract @Nullable Object body();

    /** Lets go of the body, since a future may be kept long after its task has ended. */
    abstract void forgetBody();

    /** A future that no user sees is spared the completion after a success, and stays at ENDING. */
    boolean isSeenByUsers() {
        return true;
    }

    /** Called when the task has failed for good, while it still has its key and its room. */
    void failing(Throwable failure) {}

    /** Called once the future has completed with the task's failure. */
    void failed(Throwable failure) {}

    /** Tells whether a run timeout fails the future on time, or only when the body has returned. */
    boolean failsWhileRunning() {
        return true;
    }

    final void returned(@Nullable T result) {
        value = result;
    }

    final void continueWith(CompletableFuture<T> unfinished) {
        continuation = unfinished;
    }

    public final void intercept(UnaryOperator<Task> interceptors) {
        intercepted = interceptors.apply(this::runBody);
    }

    /** Puts an admitted task in the backlog. Returns false if the pool has stopped. */
    final boolean enterBacklog(Policy policy, @Nullable Key key) {
        if (key == null && !policy.needsTracking() && policy.priority() == Priority.NORMAL) {
            return outcomes.backlog.lanes.offer(this, this, Priority.NORMAL);
        }
        return setTerms(policy, key == null ? null : new Ticket(outcomes, this, policy, key))
                .enterBacklog(key);
    }

    final Terms setTerms(Policy policy, @Nullable Ticket ticket) {
        terms = new Terms(this, policy, ticket);
        return terms;
    }

    @Override
    public final void placedAt(Segment segment, int slot) {
        this.segment = segment;
        this.slot = slot;
    }

    /** Returns false if the task was cancelled after the runner took it from the queue. */
    public final boolean start(Runner starter) {
        runner = starter;
        segment = null;
        int current = state;
        if (current <= WAITING && STATE.compareAndSet(this, current, RUNNING)) {
            return true;
        }
        runner = null;
        return false;
    }

    /** Runs one attempt of a started task. Unless a retry follows, ends it, which runs the future's callbacks. */
    public final void runAndEnd(int stripe, RunClock clock) {
        Throwable failure = attempt(clock);
        boolean retry = terms != null && failure != null && isUndecided() && terms.wantsRetry(failure);
        int reached = stopRunning();
        // The body's interrupt is not meant for the callbacks.
        Thread.interrupted();
        Ending ending = failure == null ? Ending.SUCCEEDED : Ending.FAILED;
        if (overrun != null) {
            failure = overrun.timeout;
            retry = overrun.retry;
            ending = Ending.TIMED_OUT_RUNNING;
            overrun = null;
        }
        if (reached != ENDING) {
            end(stripe, reached == CANCELLED ? Ending.CANCELLED_RUNNING : Ending.TIMED_OUT_RUNNING, false);
        } else if (retry && retryLater(requireNonNull(failure))) {
            // Volatile: pairs with completeFromOutside(), which writes the result and then reads the state.
            if (hasResult() && withdraw()) {
                outcomes.lifecycle.tryTerminate();
            }
            return;
        } else {
            T result = value;
            CompletableFuture<T> unfinished = continuation;
            if (failure != null) {
                failing(failure);
            }
            end(stripe, ending, false);
            publish(result, unfinished, failure);
        }
        // Release: pairs with runner(), so that whoever finds the body gone also sees what it did.
        RUNNER.setRelease(this, null);
    }

    /** Called from inside an attempt, to learn early what {@link #runAndEnd} will report. Null if that is not sure. */
    public final @Nullable Throwable finalFailure(Throwable thrown, RunClock clock) {
        while (state == EXPIRING) {
            pause();
        }
        // Volatile: pairs with the end of expireRunning(), which publishes the overrun.
        if (state != RUNNING) {
            return null;
        }
        Overrun late = overrun;
        if (late != null ? late.retry : terms != null && terms.wantsRetry(thrown)) {
            return null;
        }
        clock.stopWatching();
        return late != null ? late.timeout : thrown;
    }

    private @Nullable Throwable attempt(RunClock clock) {
        try {
            if (terms != null) {
                terms.beginAttempt(clock);
            }
            if (intercepted == null) {
                runBody();
            } else {
                intercepted.run();
            }
            return null;
        } catch (Throwable failure) {
            return failure;
        } finally {
            if (terms != null) {
                clock.stopWatching();
            }
        }
    }

    /** A timeout in progress may be an earlier attempt's, which will give the state back. */
    private boolean isUndecided() {
        int current = state;
        return current == RUNNING || current == EXPIRING;
    }

    /** Returns ENDING if the outcome is the worker's to give, or the state in which another thread gave it. */
    private int stopRunning() {
        while (!STATE.compareAndSet(this, RUNNING, ENDING)) {
            int current = state;
            // Either this or a timeout's interruptCancelled() takes the step from ABANDONED.
            if (current == ABANDONED && STATE.compareAndSet(this, ABANDONED, CANCELLED)) {
                return CANCELLED;
            }
            if (current == CANCELLED || current == EXPIRED) {
                return current;
            }
            pause();
        }
        return ENDING;
    }

    private boolean retryLater(Throwable failure) {
        return !hasResult()
                && requireNonNull(terms).retryLater(failure, () -> {
                    value = null;
                    continuation = null;
                    runner = null;
                    state = RETRYING;
                });
    }

    private void publish(@Nullable T result, @Nullable CompletableFuture<T> unfinished, @Nullable Throwable failure) {
        if (failure != null) {
            if (!fail(failure)) {
                // It was completed from outside, so nobody would hear of this.
                outcomes.report(this, failure);
            }
        } else if (unfinished == null) {
            if (isSeenByUsers()) {
                super.complete(result);
            }
        } else {
            state = CHAINED;
            follow(unfinished);
        }
    }

    private boolean fail(Throwable failure) {
        // Unwrapped, these two would make get() report a cancellation, or skip a level of the causes.
        boolean special = failure instanceof CancellationException || failure instanceof CompletionException;
        boolean first = super.completeExceptionally(special ? new CompletionException(failure) : failure);
        if (first) {
            failed(failure);
        }
        return first;
    }

    /** Fails the task if it has not yet had its first start. */
    final void expireWaiting(Throwable timeout) {
        if (STATE.compareAndSet(this, WAITING, WITHDRAWN)) {
            failing(timeout);
            endWithdrawn(Ending.TIMED_OUT_WAITING, false);
            terminateAfter(fail(timeout));
        }
    }

    /** Interrupts that attempt, if it is still running. */
    final void expireRunning(int attempt, Throwable timeout, boolean retry) {
        while (!STATE.compareAndSet(this, RUNNING, EXPIRING)) {
            int current = state;
            if (current == ABANDONED) {
                interruptCancelled(attempt);
                return;
            }
            if (current != RUNNING && current != EXPIRING && current != CANCELLING) {
                return;
            }
            // An earlier attempt's timeout, which came too late, is about to give the state back.
            pause();
        }
        boolean failNow = false;
        try {
            if (requireNonNull(terms).isAttempt(attempt)) {
                failNow = !retry && failsWhileRunning();
                overrun = new Overrun(timeout, retry);
                requireNonNull(runner).thread().interrupt();
                if (failNow) {
                    failing(timeout);
                }
            }
        } finally {
            state = failNow ? EXPIRED : RUNNING;
            if (failNow) {
                fail(timeout);
            }
        }
    }

    /** A cancelled task still has its worker and its key, so its run timeout still holds. */
    private void interruptCancelled(int attempt) {
        if (requireNonNull(terms).isAttempt(attempt) && STATE.compareAndSet(this, ABANDONED, CANCELLING)) {
            cancelRunning(true);
        }
    }

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        while (!isDone()) {
            if (markCancelledIfWaiting()) {
                return terminateAfter(isCancelled());
            } else if (STATE.compareAndSet(this, RUNNING, CANCELLING)) {
                cancelRunning(mayInterruptIfRunning);
            } else if (state == CHAINED) {
                super.cancel(false);
            } else if (state == ENDING && !isSeenByUsers()) {
                return false;
            } else {
                // Someone else is ending it, and a future must be done when cancel() returns.
                pause();
            }
        }
        return isCancelled();
    }

    private void cancelRunning(boolean interrupt) {
        try {
            if (interrupt) {
                requireNonNull(runner).thread().interrupt();
            }
        } finally {
            // Volatile: pairs with the worker's wait in stopRunning(), which then clears the interrupt.
            state = interrupt ? CANCELLED : ABANDONED;
            super.cancel(false);
        }
    }

    /**
     * A cancellation or a timeout has effects before it completes the future: it interrupts the task, or frees the last
     * room of a pool that then terminates. Whoever has seen those must find the future done.
     */
    @Override
    public final boolean isDone() {
        while (!super.isDone()) {
            int current = state;
            if (current < EXPIRING) {
                return false;
            } else if (current >= CANCELLED) {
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
        return completeFromOutside(() -> super.complete(result));
    }

    @Override
    public final boolean completeExceptionally(Throwable failure) {
        requireNonNull(failure, "failure");
        return completeFromOutside(() -> super.completeExceptionally(failure));
    }

    /** Withdraws the task if it waits. It looks again afterwards, as a failed attempt may just have gone round. */
    private boolean completeFromOutside(BooleanSupplier completion) {
        boolean withdrawn = withdraw();
        boolean completed = completion.getAsBoolean();
        return (withdrawn || withdraw()) ? terminateAfter(completed) : completed;
    }

    /** Does nothing. A future is a runnable only so that {@code shutdownNow} can hand it back, already cancelled. */
    @Override
    public final void run() {}

    /** Cancels the task if it is waiting, but leaves the callbacks to the first who asks whether it is done. */
    final boolean markCancelledIfWaiting() {
        if (!withdraw()) {
            return false;
        }
        state = CANCELLED;
        return true;
    }

    /** Returns the runner of the body, or the pool's places while it is queued, or null if it will move by itself. */
    final @Nullable Obstacle obstacle() {
        return isQueued(false) ? outcomes.places : state == RUNNING ? runner : null;
    }

    /** Returns the tasks that have this one's key, if it is held back behind them. */
    final List<Placed> keyHolders() {
        return state == WAITING && terms != null ? terms.keyHolders() : List.of();
    }

    /** Returns the runner that is still in a task whose future is done, if any. */
    final @Nullable Runner runner() {
        return (Runner) RUNNER.getAcquire(this);
    }

    /** Returns what the last attempt failed with, if the task waits for another. */
    final @Nullable Throwable failureBeforeRetry() {
        return state == RETRYING ? requireNonNull(terms).lastFailure : null;
    }

    final boolean awaitsFirstStart() {
        return state == WAITING;
    }

    final boolean isChained() {
        return state == CHAINED;
    }

    @Override
    final @Nullable Runner inCallbacks() {
        return state == ENDING || state == CHAINED ? runner : null;
    }

    /** Tells whether the task is in the queue. If asked to take it out, tells whether it did. */
    public final boolean isQueued(boolean take) {
        return state <= WAITING && (take ? leaveQueue() : segment != null);
    }

    /** Returns false if it is held back, or a worker has taken it. */
    private boolean leaveQueue() {
        Segment placed = segment;
        Priority priority = terms == null ? Priority.NORMAL : terms.policy.priority();
        return placed != null && outcomes.backlog.lanes.of(priority).remove(this, placed, slot);
    }

    private boolean withdraw() {
        int current = state;
        if (current > WAITING || !STATE.compareAndSet(this, current, WITHDRAWN)) {
            return false;
        }
        endWithdrawn(Ending.CANCELLED_WAITING, current == RETRYING);
        return true;
    }

    private void endWithdrawn(Ending ending, boolean awaitedRetry) {
        leaveQueue();
        segment = null;
        end(0, ending, awaitedRetry);
    }

    /** Gives back everything that the task holds. The key goes first, since the counts say that all is over. */
    private void end(int stripe, Ending ending, boolean awaitedRetry) {
        forgetBody();
        intercepted = null;
        value = null;
        continuation = null;
        if (terms != null) {
            terms.end(awaitedRetry);
        }
        outcomes.free(stripe, ending);
    }

    /** Called once the future is complete, so that a terminated pool has none that is not. */
    private boolean terminateAfter(boolean completed) {
        outcomes.lifecycle.tryTerminate();
        return completed;
    }

    /** Waits out another thread's few steps between two states. Nobody signals their end, as this is so rare. */
    private static void pause() {
        LockSupport.parkNanos(1_000);
    }
}
