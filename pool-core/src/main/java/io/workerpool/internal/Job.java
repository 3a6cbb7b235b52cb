package io.workerpool.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.workerpool.Task;
import io.workerpool.internal.KeyedQueues.KeyQueue;
import io.workerpool.internal.OutcomeCounters.Outcome;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One task from its submission to its outcome: its body, its policy, its state and its attempt. */
final class Job extends SegmentedQueue.Position implements WaitGraph.Node {

    /*
     * The state decides who ends the job. That thread releases the key and the permit, and only then tells anyone.
     *
     *   WAITING  -> RUNNING -> ENDED         the worker ends it and completes the future,
     *                          -> CHAINED    or leaves the future to the stage that the body returned,
     *                          -> RETRYING   or sends the job round again, to wait much as at first
     *   WAITING  -> WITHDRAWN                a canceller, the queue timeout or an outside completion ends it
     *   RUNNING <-> LOCKED                   a canceller or the run timeout sends its interrupt
     *
     * A worker does not leave a LOCKED job, so the interrupt cannot reach its next one.
     *
     * A cancellation or a timeout has effects before the future completes, because completing runs callbacks. So it
     * leaves a verdict, and whoever asks the future first completes it with that.
     */

    /** What to make of the user's object. */
    enum Body {
        RUN,
        CALL,
        CALL_FOR_STAGE
    }

    private static final int RETRYING = -1;
    private static final int WAITING = 0;
    private static final int RUNNING = 1;
    private static final int LOCKED = 2;
    private static final int ENDED = 3;
    private static final int CHAINED = 4;
    private static final int WITHDRAWN = 5;

    /** The verdict of a cancellation. Any other is a timeout. */
    static final Object CANCELLED = new Object();

    private static final AtomicIntegerFieldUpdater<Job> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Job.class, "state");

    @SuppressWarnings("NullAway") // The field may hold null.
    private static final AtomicReferenceFieldUpdater<Job, @Nullable Worker> WORKER =
            AtomicReferenceFieldUpdater.newUpdater(Job.class, Worker.class, "worker");

    final Engine engine;
    final TaskPolicy policy;

    /** Of the task that submitted it, if that was one and might wait for it. Published by the queue. */
    @Nullable
    Children parent;

    // Set by the submitter and published by the queue. Cleared at the end, since a future may be kept for long.
    @Nullable
    Object task;

    @Nullable
    JobFuture<?> future;

    @Nullable
    JobBatch<?> batch;

    @Nullable
    Object result;

    private @Nullable Task intercepted;
    private @Nullable QueueTimeout queueTimeout;

    // Guarded by the key's queue.
    @Nullable
    KeyQueue keyQueue;

    @Nullable
    Job previous;

    @Nullable
    Job next;

    int keyLimit;
    boolean isLinked;
    boolean hasKeyPermit;
    boolean holdsKey;

    private final Body body;
    private volatile int state;

    /** Written before the state leaves LOCKED, or once it is WITHDRAWN. Volatile: pairs with JobFuture.isDone(). */
    private volatile @Nullable Object verdict;

    /** From the start until the callbacks have run. Release: pairs with worker(), whose caller then sees what it did. */
    private volatile @Nullable Worker worker;

    // Published by the changes of the state. While RUNNING, the failure is the run timeout; while RETRYING, the last.
    private @Nullable Throwable failure;
    private int attempt = 1;
    private boolean resultIsStage;

    Job(Engine engine, TaskPolicy policy, Object task, Body body) {
        this.engine = engine;
        this.policy = policy;
        this.task = task;
        this.body = body;
    }

    // The submitter's part.

    void intercept() {
        if (!engine.interceptors.isEmpty()) {
            Object submitted = requireNonNull(task);
            Task inner = future == null && submitted instanceof Task own ? own : this::runBody;
            intercepted = engine.interceptors.apply(inner, submitted);
        }
    }

    /** Returns false if the pool has stopped. */
    boolean enqueue() {
        accept();
        startQueueTimeout();
        return engine.queue.offer(this);
    }

    /** Called once the job has its permits, before a worker can find it. */
    void accept() {
        if (policy.queueTimeout() > 0) {
            queueTimeout =
                    new QueueTimeout(new PoolTimer.Alarm(this::expireWaiting), PoolTimer.dueIn(policy.queueTimeout()));
        }
        if (parent != null && (future != null || Children.mayBeAwaited(requireNonNull(task)))) {
            parent.add(this);
        }
        if (batch != null) {
            batch.accepted(requireNonNull(future));
        }
    }

    /** A step of its own, since a keyed job is queued under a lock. */
    void startQueueTimeout() {
        QueueTimeout timeout = queueTimeout;
        if (timeout != null) {
            engine.timer.schedule(timeout.alarm, timeout.due);
            // Volatile: pairs with start(); either this finds it started, or the worker cancels after the line above.
            if (state != WAITING) {
                engine.timer.cancel(timeout.alarm);
            }
        }
    }

    /** Takes back a job that has its permit but cannot be run. Returns false if it is too late for that. */
    boolean reject() {
        boolean withdrawn = withdraw(Outcome.NOT_ACCEPTED);
        if (withdrawn) {
            verdict = CANCELLED;
            engine.lifecycle.tryTerminate();
        }
        return withdrawn;
    }

    // The worker's part.

    /** Returns false if the job must not start after all. */
    boolean start(Worker starter) {
        QueueTimeout timeout = queueTimeout;
        JobBatch<?> siblings = batch;
        if (timeout != null && timeout.due - System.nanoTime() <= 0) {
            expireWaiting();
        } else if (siblings != null && siblings.isSettled()) {
            cancelAndComplete(false);
        }
        WORKER.lazySet(this, starter);
        segment = null;
        int current = state;
        if (current > WAITING || !STATE.compareAndSet(this, current, RUNNING)) {
            worker = null;
            return false;
        }
        return true;
    }

    /** Runs one attempt. Returns its key's next job, if the worker is to run that without going through the queue. */
    @Nullable
    Job run(Worker runner) {
        Throwable thrown = runAttempt(runner);
        Throwable timeout = stopRunClock(runner);
        Throwable ending = timeout != null ? timeout : thrown;
        boolean retry = ending != null && verdict == null && wantsRetry(ending);
        while (!STATE.compareAndSet(this, RUNNING, ENDED)) {
            pause();
        }
        // The body's interrupt is not meant for the callbacks.
        Thread.interrupted();
        if (retry && verdict == null && retryLater(requireNonNull(ending))) {
            return null;
        }
        try {
            return finish(runner, ending, timeout != null);
        } finally {
            WORKER.lazySet(this, null);
        }
    }

    private @Nullable Throwable runAttempt(Worker runner) {
        try {
            if (attempt == 1) {
                cancelQueueTimeout();
                if (keyQueue != null) {
                    keyQueue.started();
                }
            } else {
                failure = null;
                resultIsStage = false;
            }
            if (policy.runTimeout() > 0) {
                runner.clock.start(this, policy.runTimeout());
            }
            if (intercepted == null) {
                runBody();
            } else {
                intercepted.run();
            }
            return null;
        } catch (Throwable thrown) {
            return thrown;
        }
    }

    private void runBody() throws Exception {
        Object submitted = requireNonNull(task, "The task has already ended");
        if (body == Body.RUN) {
            Tasks.run(submitted);
        } else if (body == Body.CALL) {
            result = ((Callable<?>) submitted).call();
        } else {
            result = null;
            takeStage((CompletionStage<?>) ((Callable<?>) submitted).call());
        }
    }

    /** A stage that has already failed counts as a throw. */
    private void takeStage(@Nullable CompletionStage<?> stage) throws Exception {
        CompletableFuture<?> returned = stage == null ? null : stage.toCompletableFuture();
        resultIsStage = returned != null && !returned.isDone();
        try {
            result = returned == null || resultIsStage ? returned : returned.get();
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof Error error) {
                throw error;
            }
            throw failed.getCause() instanceof Exception exception ? exception : failed;
        }
    }

    /** Returns the attempt's timeout if it had one. None can come afterwards. */
    private @Nullable Throwable stopRunClock(Worker runner) {
        if (policy.runTimeout() == 0) {
            return null;
        }
        // Volatile: pairs with expireRunning(), which locks the job and then reads the clock.
        runner.clock.stop();
        while (state == LOCKED) {
            pause();
        }
        return failure;
    }

    /** Called from inside an attempt, to learn early what will be reported of it. Null if it may be retried. */
    @Nullable
    Throwable finalFailure(Throwable thrown, Worker runner) {
        Throwable timeout = stopRunClock(runner);
        Throwable ending = timeout != null ? timeout : thrown;
        return wantsRetry(ending) ? null : ending;
    }

    private boolean wantsRetry(Throwable ending) {
        try {
            return policy.retry().follows(attempt, ending);
        } catch (Throwable brokenCondition) {
            suppress(brokenCondition, ending);
            return false;
        }
    }

    /** Returns false if the future is already complete, or the pool has stopped. */
    private boolean retryLater(Throwable ending) {
        JobFuture<?> handle = future;
        try {
            long delay = NANOSECONDS.convert(policy.retry().delayAfter(attempt));
            boolean delayed = (handle == null || !handle.hasResult())
                    && engine.delayed.offer(this, delay, () -> {
                        attempt++;
                        failure = ending;
                        worker = null;
                        state = RETRYING;
                    });
            if (!delayed) {
                return false;
            }
        } catch (Throwable noTimer) {
            suppress(noTimer, ending);
            return false;
        }
        // Volatile: pairs with an outside completion, which writes the result and then reads the state.
        if (handle != null && handle.hasResult() && withdraw()) {
            engine.lifecycle.tryTerminate();
        }
        return true;
    }

    private @Nullable Job finish(Worker runner, @Nullable Throwable ending, boolean timedOut) {
        Object submitted = requireNonNull(task);
        JobFuture<?> handle = future;
        JobBatch<?> siblings = batch;
        Object value = result;
        Object decided = verdict;
        if (decided != null) {
            release(runner.stripe, decided == CANCELLED ? Outcome.CANCELLED_RUNNING : Outcome.TIMED_OUT_RUNNING, false);
        } else if (ending != null) {
            if (siblings != null) {
                // Before the key and the permit are released, or a queued sibling could start.
                siblings.memberFails(ending);
            }
            release(runner.stripe, timedOut ? Outcome.TIMED_OUT_RUNNING : Outcome.FAILED, false);
            tellOfFailure(submitted, handle, siblings, ending);
        } else if (handle == null) {
            return release(runner.stripe, Outcome.SUCCEEDED, runner.canTakeNextOfKey());
        } else {
            release(runner.stripe, Outcome.SUCCEEDED, false);
            if (resultIsStage) {
                state = CHAINED;
            }
            handle.succeed(value, resultIsStage);
        }
        return null;
    }

    /** Gives back everything that the job holds. The permit goes last, since its release says that all is over. */
    private @Nullable Job release(int stripe, Outcome outcome, boolean mayTakeNextOfKey) {
        KeyQueue key = keyQueue;
        Job successor = key == null ? null : key.leave(this, stripe, mayTakeNextOfKey);
        task = null;
        future = null;
        batch = null;
        result = null;
        intercepted = null;
        keyQueue = null;
        failure = null;
        engine.permits.release(stripe, outcome);
        return successor;
    }

    private void tellOfFailure(
            Object submitted, @Nullable JobFuture<?> handle, @Nullable JobBatch<?> siblings, Throwable cause) {
        try {
            if (siblings != null) {
                siblings.cancelAllIfFirst(cause);
            }
        } finally {
            // If the future was completed from outside, nobody else would hear of this.
            if (handle == null || (!handle.fail(cause) && verdict == null)) {
                engine.report(submitted, cause);
            }
        }
    }

    // What other threads do to it.

    /** Returns false if the job has ended, or another thread is deciding about it. The caller completes the future. */
    boolean cancel(boolean interrupt) {
        if (cancelIfWaiting()) {
            return true;
        }
        if (!lockRunning()) {
            return false;
        }
        try {
            if (verdict == null) {
                verdict = CANCELLED;
                if (interrupt) {
                    requireNonNull(worker).interrupt();
                }
            }
            return true;
        } finally {
            // Volatile: pairs with the worker's change to ENDED, after which it clears the interrupt.
            state = RUNNING;
        }
    }

    /** As the future's {@code cancel}, but it waits only until it is clear that no retry follows. */
    void cancelAndComplete(boolean interrupt) {
        for (JobFuture<?> handle = future; handle != null && state != WITHDRAWN; handle = future) {
            if (cancel(interrupt)) {
                handle.isDone();
                engine.lifecycle.tryTerminate();
                return;
            }
            pause();
        }
    }

    boolean cancelIfWaiting() {
        boolean withdrawn = withdraw();
        if (withdrawn) {
            verdict = CANCELLED;
        }
        return withdrawn;
    }

    /** Ends the job if it has not started, or waits for a retry. The caller must then complete the future. */
    boolean withdraw() {
        return withdraw(Outcome.CANCELLED_WAITING);
    }

    private boolean withdraw(Outcome outcome) {
        int current = state;
        if (current > WAITING || !STATE.compareAndSet(this, current, WITHDRAWN)) {
            return false;
        }
        if (current == RETRYING) {
            engine.delayed.remove(this);
        }
        releaseWithdrawn(outcome);
        return true;
    }

    /** A job on its way into the queue is missed here. The worker that finds it there drops it. */
    private void releaseWithdrawn(Outcome outcome) {
        cancelQueueTimeout();
        engine.queue.remove(this);
        segment = null;
        release(0, outcome, false);
    }

    private void cancelQueueTimeout() {
        QueueTimeout timeout = queueTimeout;
        if (timeout != null) {
            queueTimeout = null;
            engine.timer.cancel(timeout.alarm);
        }
    }

    private void expireWaiting() {
        TimeoutException timeout = timeout("did not start within its queue timeout", policy.queueTimeout());
        Runnable report = reportOf(timeout);
        JobBatch<?> siblings = batch;
        if (STATE.compareAndSet(this, WAITING, WITHDRAWN)) {
            engine.permits.addReservation();
            if (siblings != null) {
                siblings.memberFails(timeout);
            }
            releaseWithdrawn(Outcome.TIMED_OUT_WAITING);
            verdict = timeout;
            engine.callbacks.execute(report);
        }
    }

    /**
     * Interrupts the attempt if it is overdue, also after a cancellation: it still has its worker and its key. A future
     * fails now, unless a retry follows. Without one, the worker reports the timeout when the body has returned.
     */
    void expireRunning() {
        TimeoutException timeout = timeout("ran longer than its run timeout", policy.runTimeout());
        Runnable report = reportOf(timeout);
        Runnable reportUnlessRetried = () -> {
            if (verdict == timeout || (!wantsRetry(timeout) && failRunning(timeout))) {
                report.run();
            } else {
                engine.permits.removeReservation();
                engine.lifecycle.tryTerminate();
            }
        };
        if (!lockRunning()) {
            return;
        }
        boolean hasFuture = false;
        try {
            Worker runner = requireNonNull(worker);
            if (runner.clock.stopIfOverdue(this)) {
                failure = timeout;
                hasFuture = future != null && verdict == null;
                if (hasFuture) {
                    engine.permits.addReservation();
                    if (attempt >= policy.retry().maxAttempts()) {
                        decide(timeout);
                    }
                }
                runner.interrupt();
            }
        } finally {
            state = RUNNING;
            if (hasFuture) {
                engine.callbacks.execute(reportUnlessRetried);
            }
        }
    }

    /** Returns false if that attempt is over by now, and its worker has seen to the timeout. */
    private boolean failRunning(TimeoutException timeout) {
        if (!lockRunning()) {
            return false;
        }
        boolean undecided = failure == timeout && verdict == null;
        if (undecided) {
            decide(timeout);
        }
        state = RUNNING;
        return undecided;
    }

    private void decide(TimeoutException timeout) {
        if (batch != null) {
            batch.memberFails(timeout);
        }
        verdict = timeout;
    }

    /** Until it has begun on its thread, a reservation keeps the pool from seeming idle. */
    private Runnable reportOf(TimeoutException timeout) {
        Object submitted = task;
        JobFuture<?> handle = future;
        JobBatch<?> siblings = batch;
        return () -> {
            engine.permits.removeReservation();
            try {
                tellOfFailure(requireNonNull(submitted), handle, siblings, timeout);
            } finally {
                engine.lifecycle.tryTerminate();
            }
        };
    }

    private boolean lockRunning() {
        while (!STATE.compareAndSet(this, RUNNING, LOCKED)) {
            int current = state;
            if (current != RUNNING && current != LOCKED) {
                return false;
            }
            pause();
        }
        return true;
    }

    private TimeoutException timeout(String what, long limit) {
        return new TimeoutException("A task of pool '" + engine.name + "' " + what + " of " + Deadline.describe(limit));
    }

    // What others may know of it.

    /** Returns {@link #CANCELLED}, a timeout or null. */
    @Nullable
    Object verdict() {
        return verdict;
    }

    /** Tells whether a thread has made a decision whose verdict or result is about to show. */
    boolean isBeingDecided() {
        int current = state;
        return current == LOCKED || current == WITHDRAWN;
    }

    boolean isWaiting() {
        return state <= WAITING;
    }

    boolean isQueued() {
        return isWaiting() && segment != null;
    }

    boolean hasStarted() {
        int current = state;
        return current != WAITING && current != WITHDRAWN;
    }

    boolean isChained() {
        return state == CHAINED;
    }

    /** Tells whether it has ended for good, and its callbacks have run. */
    boolean isOver() {
        return worker == null && task == null;
    }

    @Nullable
    Worker worker() {
        return worker;
    }

    @Nullable
    Object futureOrTask() {
        JobFuture<?> handle = future;
        return handle != null ? handle : task;
    }

    @Nullable
    Throwable failureBeforeRetry() {
        return state == RETRYING ? failure : null;
    }

    @Override
    public boolean addCauses(WaitGraph graph) {
        Worker runner = worker;
        KeyQueue key = keyQueue;
        if (runner != null) {
            graph.add(runner);
        } else if (isQueued()) {
            graph.addQueued(this, engine);
        } else {
            return key != null && key.addHoldersBefore(this, graph);
        }
        return true;
    }

    /** Waits out another thread's few steps between two states. Nobody signals their end, as this is so rare. */
    static void pause() {
        LockSupport.parkNanos(1_000);
    }

    private static void suppress(Throwable second, Throwable first) {
        try {
            first.addSuppressed(second);
        } catch (IllegalArgumentException | OutOfMemoryError sameOrNoMemory) {
            // The first is the one that matters.
        }
    }

    private record QueueTimeout(PoolTimer.Alarm alarm, long due) {}
}
