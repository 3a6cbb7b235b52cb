package io.workerpool.property;

import static org.assertj.core.api.Assertions.assertThat;

import io.workerpool.Submitter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;

/** One task, and the record of all that happened to it. Its result is the ticket itself. */
final class Ticket implements Account, Callable<Ticket> {

    private enum Answer {
        /** It went to a group, a map, invokeAll or invokeAny, which did not say. */
        UNKNOWN,
        REFUSED,
        ACCEPTED,
        /** A group or a map showed its result, but no future. */
        SUCCEEDED
    }

    private final Ledger ledger;
    private final Body body;
    private final KeyBook.Turn turn;
    private final Phase phase;
    private final AtomicBoolean inAttempt = new AtomicBoolean();
    private final AtomicInteger runs = new AtomicInteger();
    private final AtomicInteger reports = new AtomicInteger();
    private final AtomicBoolean countsTowardsBound = new AtomicBoolean();

    private volatile Answer answer = Answer.UNKNOWN;
    private volatile Options options;
    private volatile Future<?> future;
    private volatile boolean forbiddenToRun;
    private volatile boolean mayBeCancelled;
    private volatile boolean mayBeInterrupted;

    // Plain, so that they rely on the pool to publish them.
    private Object result = this;
    private Throwable failure;

    private boolean countsAsRunning;

    /** Only until it first waits: a task that goes on after a wait is not a start. */
    private boolean countsInPhase;

    private Ticket(Ledger ledger, Body body, Options options) {
        this.ledger = ledger;
        this.body = body;
        this.options = options;
        this.turn = ledger.keys.nextTurn(options.key());
        this.phase = ledger.steering.phase();
    }

    static Ticket open(Ledger ledger, Body body, Options options) {
        return ledger.open(new Ticket(ledger, body, options));
    }

    /** Notes that the pool's failure handler was called. */
    static void reported(Throwable failure) {
        if (failure.getCause() instanceof Sender sender) {
            sender.ticket.reports.incrementAndGet();
        }
    }

    /** Hands the task in from outside the pool. {@code way} returns false if the pool was full. */
    void handIn(BiPredicate<Submitter, Ticket> way) {
        // A queue timeout frees room without a word to the task.
        boolean counts = !options.mayExpireWaiting();
        countsTowardsBound.set(counts);
        if (offer(way) && counts) {
            ledger.takeRoom();
            phase.takeRoom();
        } else {
            countsTowardsBound.set(false);
        }
    }

    /** Returns true, for use as the last step of a way in. */
    boolean acceptedWith(Future<?> itsFuture) {
        future = itsFuture;
        answer = Answer.ACCEPTED;
        return true;
    }

    boolean hasFuture() {
        return future != null;
    }

    Runnable withoutResult() {
        result = null;
        return this::call;
    }

    /** For {@code execute}, which must ignore a view's queue timeout and retries. */
    Runnable asRunnable() {
        options = options.forRunnable();
        return this::call;
    }

    void gaveItsResult() {
        answer = Answer.SUCCEEDED;
    }

    boolean threw(Throwable thrown) {
        return thrown.getCause() instanceof Sender sender && sender.ticket == this;
    }

    void forbidRunning() {
        forbiddenToRun = true;
        ledger.require(!inAttempt.get(), "A closed group has no task running");
    }

    void expectCancellation(boolean withInterrupt) {
        mayBeCancelled = true;
        if (withInterrupt) {
            mayBeInterrupted = true;
        }
        freeRoom();
    }

    void cancel(boolean interrupt) {
        expectCancellation(interrupt);
        boolean cancelled = future.cancel(interrupt);
        ledger.require(future.isDone() && future.isCancelled() == cancelled, "A future is done when cancel() returns");
    }

    void awaitFuture() {
        try {
            future.get();
            ledger.require(runs.get() > 0, "A future succeeds only after its task has run");
        } catch (ExecutionException | CancellationException | InterruptedException leftToTheAudit) {
            // It checks the outcome of every future.
        }
    }

    @Override
    public Ticket call() {
        int attempt = runs.incrementAndGet();
        ledger.require(attempt <= options.attempts(), "A task runs no more often than its attempts");
        ledger.require(attempt == 1 || isRetriable() || options.mayOverrun(), "Only an exception is retried");
        ledger.require(!forbiddenToRun, "A closed group starts no task");
        if (ledger.isAudited()) {
            return this;
        }
        ledger.require(!inAttempt.getAndSet(true), "A task's attempts do not overlap");
        ledger.checkRate();
        failure = null;
        phase.startRunning();
        countsInPhase = true;
        setRunning(true);
        try {
            turn.run(() -> body.run(this));
            return this;
        } finally {
            ledger.require(
                    !Thread.currentThread().isInterrupted()
                            || mayBeInterrupted
                            || options.mayOverrun()
                            || ledger.mayCutOff(),
                    "An interrupt reaches only the task that it was meant for");
            setRunning(false);
            if (!(isRetriable() && hasAttemptsLeft())) {
                freeRoom();
            }
            inAttempt.set(false);
        }
    }

    boolean isFirstAttempt() {
        return runs.get() == 1;
    }

    /** Hangs if a run timeout is lost. A cancellation ends the wait too. */
    void awaitRunTimeout() {
        while (options.mayOverrun()
                && !mayBeCancelled
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    <T extends Throwable> T failWith(T planned) {
        planned.initCause(new Sender(this));
        failure = planned;
        return planned;
    }

    void interruptItself() {
        mayBeInterrupted = true;
        Thread.currentThread().interrupt();
    }

    void addChild(Body childBody) {
        // While a task waits on its pool, another may run in its place.
        setRunning(false);
        open(ledger, childBody, options.forChild()).offer((pool, child) -> {
            pool.addTask(child::call);
            return true;
        });
        setRunning(true);
    }

    void joinChild(Body childBody) {
        setRunning(false);
        Ticket child = open(ledger, childBody, options.forChild());
        if (child.offer((pool, task) -> task.acceptedWith(pool.submit(task)))) {
            try {
                ((CompletableFuture<?>) child.future).join();
            } catch (CompletionException failed) {
                ledger.require(failed.getCause() == child.failure, "A join throws the child's own failure");
            } catch (CancellationException cutOff) {
                // The child may still be running in this task's place.
                return;
            }
        }
        setRunning(true);
    }

    void joinAll(Body... childBodies) {
        setRunning(false);
        List<Ticket> children = new ArrayList<>();
        for (Body childBody : childBodies) {
            Ticket child = open(ledger, childBody, options.forChild());
            if (child.offer((pool, task) -> task.acceptedWith(pool.submit(task)))) {
                children.add(child);
            }
        }
        try {
            CompletableFuture.allOf(children.stream()
                            .map(child -> (CompletableFuture<?>) child.future)
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException failed) {
            if (children.stream().anyMatch(child -> child.future.isCancelled())) {
                // That child may still be running in this task's place.
                return;
            }
            ledger.require(
                    children.stream().anyMatch(child -> failed.getCause() == child.failure),
                    "A join of all throws a child's own failure");
        }
        setRunning(true);
    }

    void awaitSuppliedChild() {
        awaitExecutedChild((pool, child) -> CompletableFuture.supplyAsync(child::call, pool)::get);
    }

    void takeCompletedChild() {
        awaitExecutedChild((pool, child) -> {
            CompletionService<Ticket> service = new ExecutorCompletionService<>(pool);
            Future<Ticket> submitted = service.submit(child);
            return () -> service.take() == submitted ? submitted.get() : null;
        });
    }

    /**
     * {@code way} hands the child to {@code execute}, and returns the wait for it. That must be interruptible, since a
     * stop hands such a child back and need not complete its future.
     */
    private void awaitExecutedChild(BiFunction<Executor, Ticket, Callable<Ticket>> way) {
        setRunning(false);
        Ticket child = open(ledger, Body.LINGER, options.forChild());
        child.options = child.options.forRunnable();
        AtomicReference<Callable<Ticket>> wait = new AtomicReference<>();
        if (child.offer((pool, task) -> wait.compareAndSet(null, way.apply(pool, task)))) {
            try {
                ledger.require(wait.get().call() == child, "A wait gives the child's own result");
            } catch (InterruptedException interrupt) {
                // The child may still be running in this task's place.
                Thread.currentThread().interrupt();
                return;
            } catch (Exception failed) {
                ledger.require(ledger.mayCutOff(), "Only a stop fails a child that does not throw");
                return;
            }
        }
        setRunning(true);
    }

    @Override
    public void settle(Expected expected) {
        boolean ran = runs.get() > 0;
        assertThat(reports).as("calls of the failure handler").hasValueBetween(0, failure != null && isPlain() ? 1 : 0);
        if (ran) {
            expected.retried.add(runs.get() - 1L);
            if (mayLoseRetry()) {
                expected.retried.addPerhapsOne();
            }
        }
        switch (answer) {
            case REFUSED -> assertThat(ran).as("a refused task ran").isFalse();
            case UNKNOWN -> {
                expected.accepted.addPerhapsOne();
                if (ran) {
                    (failure == null ? expected.succeeded : expected.failed).addPerhapsOne();
                }
                if (ran ? options.mayOverrun() : options.mayExpireWaiting()) {
                    expected.timedOut.addPerhapsOne();
                }
            }
            case SUCCEEDED -> {
                assertThat(ran && failure == null)
                        .as("a task with a result returned")
                        .isTrue();
                expected.accepted.add(1);
                expected.succeeded.add(1);
            }
            case ACCEPTED -> {
                expected.accepted.add(1);
                if (future == null) {
                    settlePlain(ran, expected);
                } else {
                    settleFuture(ran, expected);
                }
            }
        }
    }

    @Override
    public int neverRan() {
        return isPlain() && runs.get() == 0 ? 1 : 0;
    }

    private boolean isPlain() {
        return answer == Answer.ACCEPTED && future == null;
    }

    private boolean isRetriable() {
        return failure instanceof Exception;
    }

    private boolean hasAttemptsLeft() {
        return runs.get() < options.attempts();
    }

    /** Tells whether it may have been cancelled while it waited for its next attempt. */
    private boolean mayLoseRetry() {
        return (isRetriable() || options.mayOverrun()) && hasAttemptsLeft() && (mayBeCancelled || ledger.mayCutOff());
    }

    private void checkAttemptsUsed() {
        assertThat(hasAttemptsLeft() && !ledger.mayCutOff())
                .as("gave up with attempts left")
                .isFalse();
    }

    private void settleFailure(Expected expected) {
        expected.failed.add(1);
        if (isRetriable()) {
            checkAttemptsUsed();
        }
    }

    /** The ledger adds the run timeouts, from the failure handler's count. */
    private void settlePlain(boolean ran, Expected expected) {
        if (!ran) {
            if (options.mayExpireWaiting()) {
                expected.timedOut.addOne(!ledger.mayCutOff());
            }
        } else if (failure == null) {
            expected.succeeded.addOne(!options.mayOverrun());
        } else if (reports.get() == 1) {
            settleFailure(expected);
        } else {
            assertThat(options.mayOverrun() || mayLoseRetry())
                    .as("a reason why a failure was not reported")
                    .isTrue();
        }
    }

    private void settleFuture(boolean ran, Expected expected) {
        assertThat(future).isDone();
        if (future.isCancelled()) {
            assertThat(mayBeCancelled || ledger.mayCutOff())
                    .as("someone cancelled it")
                    .isTrue();
            return;
        }
        Object outcome = ((CompletableFuture<?>) future)
                .handle((value, thrown) -> thrown == null ? value : thrown.getCause())
                .join();
        assertThat(ran).as("ran, with the outcome %s", outcome).isEqualTo(!Reports.isQueueTimeout(outcome));
        if (!ran) {
            assertThat(options.mayExpireWaiting())
                    .as("its queue timeout could pass")
                    .isTrue();
            expected.timedOut.add(1);
        } else if (Reports.isRunTimeout(outcome)) {
            assertThat(options.mayOverrun()).as("its run timeout could pass").isTrue();
            checkAttemptsUsed();
            expected.timedOut.add(1);
        } else if (failure == null) {
            assertThat(outcome).isSameAs(result);
            expected.succeeded.add(1);
        } else {
            assertThat(outcome).as("the last attempt's failure").isSameAs(failure);
            settleFailure(expected);
        }
    }

    private boolean offer(BiPredicate<Submitter, Ticket> way) {
        boolean accepted = false;
        try {
            accepted = way.test(options.viewOf(ledger.pool), this);
            if (!accepted) {
                ledger.refused();
            }
        } catch (RejectedExecutionException refusal) {
            ledger.refused(refusal);
        }
        answer = accepted ? Answer.ACCEPTED : Answer.REFUSED;
        return accepted;
    }

    private void setRunning(boolean running) {
        if (running) {
            ledger.startRunning();
        } else if (countsAsRunning) {
            ledger.stopRunning();
        }
        countsAsRunning = running;
        if (!running && countsInPhase) {
            phase.stopRunning();
            countsInPhase = false;
        }
    }

    private void freeRoom() {
        if (countsTowardsBound.getAndSet(false)) {
            ledger.freeRoom();
            phase.freeRoom();
        }
    }

    /** Tells the failure handler whose failure it has. */
    private static final class Sender extends Exception {

        private static final long serialVersionUID = 1;

        final transient Ticket ticket;

        Sender(Ticket ticket) {
            super(null, null, false, false);
            this.ticket = ticket;
        }
    }
}
