package io.workerpool.spring.durable;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.github.kagkarlsson.scheduler.task.Execution;
import io.workerpool.NamedTask;
import io.workerpool.Retry;
import io.workerpool.Task;
import io.workerpool.spring.DurableCall;
import io.workerpool.spring.contract.DurableMethod;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** One claimed row on its way through a pool. It ends in exactly one {@link Settlement}. */
final class Claim implements Task, NamedTask {

    private static final Log LOG = LogFactory.getLog("io.workerpool");

    private static final int CAUSES_KEPT = 5;

    /** Keeps a retry well short of {@link CallTable#NEVER}, and of the last time that a database can hold. */
    private static final Duration LONGEST_DELAY = Duration.ofDays(36_500);

    private enum State {
        WAITING,
        STARTED,
        WITHDRAWN
    }

    private final Lease lease;
    private final Execution row;
    private final DurableMethod method;
    private final Payloads payloads;
    private final BiConsumer<Claim, Settlement> whenSettled;
    private final long claimedAt = System.nanoTime();
    private final AtomicReference<State> state = new AtomicReference<>(State.WAITING);

    /**
     * A timeout completes the future while the body still runs, and the row stays ours until both are over. The two
     * decrements pair with each other, and so publish the fields below to whichever comes last.
     */
    private final AtomicInteger unfinished = new AtomicInteger(2);

    private @Nullable Object @Nullable [] arguments;
    private @Nullable Throwable thrown;
    private @Nullable Throwable poolsVerdict;
    private boolean interrupted;

    /** Set before the pool has the task, which publishes it to the worker. */
    private DurableMethod.@Nullable Attempt traced;

    /** Volatile: pairs with the state; either withdraw() finds the future, or submit() finds the claim withdrawn. */
    private volatile @Nullable Future<?> future;

    /** The body waits for this, so that the settlement, which can reach users' handlers, is never the submitter's work. */
    private final CompletableFuture<Boolean> hasCallback = new CompletableFuture<>();

    Claim(Lease lease, DurableMethod method, Payloads payloads, BiConsumer<Claim, Settlement> whenSettled) {
        this.lease = lease;
        this.row = lease.row();
        this.method = method;
        this.payloads = payloads;
        this.whenSettled = whenSettled;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback is the end of the line.
    void submit() {
        CompletableFuture<?> submitted;
        try {
            traced = method.startWaiting(attempt());
            // The store has its own retries, and a row that waits too long is handed back instead of failed.
            submitted = method.view()
                    .withRetry(Retry.attempts(1))
                    .withQueueTimeout(Duration.ZERO)
                    .submitTask(this);
        } catch (Throwable refusal) {
            poolIsDone(refusal);
            return;
        }
        future = submitted;
        submitted.whenComplete((nothing, failure) ->
                poolIsDone(failure instanceof CompletionException && failure != thrown ? failure.getCause() : failure));
        hasCallback.complete(true);
        if (state.get() == State.WITHDRAWN) {
            submitted.cancel(false);
        }
    }

    /** Takes the claim out of the pool, unless it has started. */
    void withdraw() {
        Future<?> submitted = state.compareAndSet(State.WAITING, State.WITHDRAWN) ? future : null;
        if (submitted != null) {
            submitted.cancel(false);
        }
    }

    boolean isWaiting() {
        return state.get() == State.WAITING;
    }

    long ageNanos() {
        return System.nanoTime() - claimedAt;
    }

    @Override
    public String name() {
        return method.displayName();
    }

    @Override
    public void run() throws Exception {
        if (!state.compareAndSet(State.WAITING, State.STARTED)) {
            return;
        }
        try {
            @Nullable Object[] read = payloads.read(method, (byte[]) row.taskInstance.getData());
            arguments = read;
            new DurableCall(row.getId(), attempt())
                    .run(() -> requireNonNull(traced).run(read));
        } catch (Throwable failure) {
            thrown = failure;
        }
        interrupted = Thread.currentThread().isInterrupted();
        hasCallback.join();
        finishOne();
        if (thrown != null) {
            ReflectionUtils.rethrowException(thrown);
        }
    }

    private void poolIsDone(@Nullable Throwable failure) {
        poolsVerdict = failure;
        state.compareAndSet(State.WAITING, State.WITHDRAWN);
        if (state.get() == State.STARTED) {
            finishOne();
            return;
        }
        boolean notWanted = failure == null
                || failure instanceof CancellationException
                || failure instanceof RejectedExecutionException;
        // Anything else came from an interceptor, and would come again at once.
        whenSettled.accept(this, notWanted ? new Settlement.NotStarted(lease) : failed(requireNonNull(failure), true));
    }

    private void finishOne() {
        if (unfinished.decrementAndGet() == 0) {
            whenSettled.accept(this, outcome());
        }
    }

    private Settlement outcome() {
        Throwable failure = poolsVerdict instanceof TimeoutException || thrown == null ? poolsVerdict : thrown;
        if (method.pool().isShutdown() && (failure != null || interrupted)) {
            // The close may have cut it short, even if it returned. That is no reason to wait, or to give up.
            return new Settlement.Failed(
                    lease, Instant.now(), failure == null ? "Interrupted as its instance closed" : describe(failure));
        }
        return failure == null ? new Settlement.Succeeded(lease) : failed(failure, arguments != null);
    }

    private Settlement failed(Throwable failure, boolean readable) {
        String call = "The durable call '" + method.storedName() + "' " + row.getId();
        if (readable && attempt() < method.retry().maxAttempts()) {
            Duration delay = method.retry().delayAfter(attempt());
            Instant next = Instant.now().plus(delay.compareTo(LONGEST_DELAY) < 0 ? delay : LONGEST_DELAY);
            quietly(() ->
                    LOG.warn(call + " failed in attempt " + attempt() + ", and is due again at " + next, failure));
            return new Settlement.Failed(lease, next, describe(failure));
        }
        @Nullable Object[] read = arguments;
        quietly(() -> {
            if (read == null) {
                LOG.error(call + " cannot be run, and is kept as failed", failure);
            } else {
                method.reportFailed(failure, read);
            }
        });
        return new Settlement.Failed(lease, CallTable.NEVER, describe(failure));
    }

    private int attempt() {
        return row.consecutiveFailures + 1;
    }

    private static String describe(Throwable failure) {
        try {
            return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                    .limit(CAUSES_KEPT)
                    .map(Throwable::toString)
                    .collect(joining("\nCaused by: "));
        } catch (RuntimeException | Error unprintable) {
            return failure.getClass().getName();
        }
    }

    /** The row must be settled, whatever becomes of the report. A timeout's interrupt is not meant for it. */
    private static void quietly(Runnable report) {
        Thread.interrupted();
        try {
            report.run();
        } catch (RuntimeException | Error unprintable) {
            LOG.error("Could not report a durable call's failure: "
                    + unprintable.getClass().getName());
        }
    }
}
