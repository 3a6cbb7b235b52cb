package io.workerpool.property;

import static org.assertj.core.api.Assertions.assertThat;

import io.workerpool.Pool;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;

/** One task, and the record of all that happened to it. Its result is the ticket itself. */
final class Ticket implements Account, Callable<Ticket> {

    private enum Answer {
        /** It went to invokeAll or invokeAny, which did not say. */
        UNKNOWN,
        REFUSED,
        ACCEPTED
    }

    private final Ledger ledger;
    private final Body body;
    private final AtomicInteger runs = new AtomicInteger();
    private final AtomicInteger reports = new AtomicInteger();
    private final AtomicBoolean countsTowardsBound = new AtomicBoolean();

    private volatile Answer answer = Answer.UNKNOWN;
    private volatile Future<?> future;
    private volatile boolean mayBeCancelled;
    private volatile boolean mayBeInterrupted;

    // Plain, so that they rely on the pool to publish them.
    private Object result = this;
    private Throwable failure;

    private boolean countsAsRunning;

    private Ticket(Ledger ledger, Body body) {
        this.ledger = ledger;
        this.body = body;
    }

    static Ticket open(Ledger ledger, Body body) {
        return ledger.open(new Ticket(ledger, body));
    }

    /** The pool's failure handler. */
    static void reported(Throwable failure) {
        if (failure.getCause() instanceof Sender sender) {
            sender.ticket.reports.incrementAndGet();
        }
    }

    /** Hands the task in from outside the pool. {@code way} returns false if the pool was full. */
    void handIn(BiPredicate<Pool, Ticket> way) {
        countsTowardsBound.set(true);
        if (offer(way)) {
            ledger.takeRoom();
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
            ledger.require(runs.get() == 1, "A future succeeds only after its task has run");
        } catch (ExecutionException | CancellationException | InterruptedException leftToTheAudit) {
            // It checks the outcome of every future.
        }
    }

    @Override
    public Ticket call() {
        ledger.require(runs.incrementAndGet() == 1, "A task runs at most once");
        if (ledger.isAudited()) {
            return this;
        }
        setRunning(true);
        try {
            body.run(this);
            return this;
        } finally {
            ledger.require(
                    !Thread.currentThread().isInterrupted() || mayBeInterrupted || ledger.mayCutOff(),
                    "An interrupt reaches only the task that it was meant for");
            setRunning(false);
            freeRoom();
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
        open(ledger, childBody).offer((pool, child) -> {
            pool.addTask(child::call);
            return true;
        });
        setRunning(true);
    }

    void joinChild(Body childBody) {
        setRunning(false);
        Ticket child = open(ledger, childBody);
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

    @Override
    public void settle(Expected expected) {
        boolean ran = runs.get() == 1;
        Expected.Count ending = failure == null ? expected.succeeded : expected.failed;
        assertThat(reports).as("calls of the failure handler").hasValue(failure != null && isPlain() ? 1 : 0);
        switch (answer) {
            case REFUSED -> assertThat(ran).as("a refused task ran").isFalse();
            case UNKNOWN -> {
                expected.accepted.addPerhapsOne();
                if (ran) {
                    ending.addPerhapsOne();
                }
            }
            case ACCEPTED -> {
                expected.accepted.add(1);
                if (future != null) {
                    checkFuture(ran);
                }
                if (ran && (future == null || !future.isCancelled())) {
                    ending.add(1);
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

    private void checkFuture(boolean ran) {
        assertThat(future).isDone();
        if (future.isCancelled()) {
            assertThat(mayBeCancelled || ledger.mayCutOff())
                    .as("someone cancelled it")
                    .isTrue();
            return;
        }
        assertThat(ran).as("the task of a completed future ran").isTrue();
        Object outcome = ((CompletableFuture<?>) future)
                .handle((value, thrown) -> thrown == null ? value : thrown)
                .join();
        assertThat(outcome).isSameAs(failure == null ? result : failure);
    }

    private boolean offer(BiPredicate<Pool, Ticket> way) {
        boolean accepted = false;
        try {
            accepted = way.test(ledger.pool, this);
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
    }

    private void freeRoom() {
        if (countsTowardsBound.getAndSet(false)) {
            ledger.freeRoom();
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
