package io.workerpool.internal.admission;

import io.workerpool.PoolClosedException;
import io.workerpool.PoolFullException;
import io.workerpool.internal.support.Deadline;
import io.workerpool.internal.support.Sizes;
import io.workerpool.spi.WaitPolicy;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives a submitter room, makes it wait for some, or refuses it and says why. */
public final class Admission {

    /** What a refusal or a warning says of the pool. */
    public interface Status {

        String name();

        String describeCounts();

        String describeWorkers();
    }

    /** The pool whose reservation the thread is using. It is read only when a pool is full or closed. */
    private static final ThreadLocal<@Nullable Admission> RESERVED = new ThreadLocal<>();

    private final Room room;
    private final WaitingLine line;
    private final long submitTimeout;
    private final BooleanSupplier callerMayWait;
    private final Status status;
    private final LongWaitWarning warning;
    private final LongAdder rejected = new LongAdder();

    /** Volatile: pairs with the read by each submitter that finds the pool full. */
    private volatile Supplier<WaitPolicy> waitPolicies = () -> WaitPolicy.NONE;

    public Admission(Room room, WaitingLine line, long submitTimeout, BooleanSupplier callerMayWait, Status status) {
        this.room = room;
        this.line = line;
        this.submitTimeout = submitTimeout;
        this.callerMayWait = callerMayWait;
        this.status = status;
        this.warning = new LongWaitWarning(status);
    }

    /** Takes room within the submit timeout, or throws. */
    public void admit() {
        if (room.looksFull()) {
            line.letRoomGather();
        }
        if (room.tryTake()) {
            return;
        }
        if (RESERVED.get() == this) {
            room.takeReserved();
        } else {
            admit(waitPolicies.get());
        }
    }

    /** As {@link #admit()}, under that policy. */
    public void admit(WaitPolicy policy) {
        try (policy) {
            Deadline deadline = Deadline.after(submitTimeout);
            if (room.tryTake() || await(deadline, Batch.NONE, policy)) {
                return;
            }
            if (!policy.acceptBeyondBound()) {
                throw refuseAsFull(deadline, policy);
            }
            if (!room.takeBeyondBound()) {
                throw refuseAsClosed();
            }
        }
    }

    /** Runs submissions that take room at once. The caller must hold a reservation. */
    public void withoutWaiting(Runnable submissions) {
        Admission outer = RESERVED.get();
        RESERVED.set(this);
        try {
            submissions.run();
        } finally {
            RESERVED.set(outer);
        }
    }

    public void setWaitPolicies(Supplier<WaitPolicy> policies) {
        waitPolicies = policies;
    }

    /** Takes room if there is some now. False is not a refusal: the caller goes on to wait. */
    public boolean admitAtOnce() {
        return room.tryTake();
    }

    /** Takes room within {@code nanos}, or returns false. */
    public boolean tryAdmit(long nanos) {
        if (room.tryTake()) {
            return true;
        }
        Deadline deadline = Deadline.after(nanos);
        try (WaitPolicy policy = nanos > 0 ? waitPolicies.get() : WaitPolicy.NONE) {
            if (await(deadline, Batch.NONE, policy)) {
                return true;
            }
        }
        refuseIfInterrupted(deadline);
        rejected.increment();
        return false;
    }

    /** As {@link #admit()}, but returns false if {@code nanos} pass first or the batch is settled. */
    public boolean admitNext(long nanos, Batch batch) {
        if (room.tryTake()) {
            return true;
        }
        Deadline deadline = Deadline.after(Math.min(nanos, submitTimeout));
        try (WaitPolicy policy = waitPolicies.get()) {
            if (await(deadline, batch, policy)) {
                return true;
            }
            refuseIfInterrupted(deadline);
            if (batch.isSettled() || (nanos < submitTimeout && deadline.hasPassed())) {
                return false;
            }
            throw refuseAsFull(deadline, policy);
        }
    }

    /** Refuses all later tasks, or all but those from pools' own tasks, and tells the submitters that wait. */
    public void close(boolean allowFollowUps) {
        room.close(allowFollowUps);
        line.wakeAll();
    }

    public void resize(Sizes sizes) {
        room.resize(sizes);
        line.wakeAll();
    }

    public long rejected() {
        return rejected.sum();
    }

    public RejectedExecutionException refuseAsClosed() {
        return counted(new PoolClosedException(describe("is closed")));
    }

    public RejectedExecutionException refuse(String reason, Throwable cause) {
        return counted(new RejectedExecutionException(describe(reason), cause));
    }

    /** Returns false only if the pool is open and still full. */
    private boolean await(Deadline deadline, Batch batch, WaitPolicy policy) {
        if (room.isClosedToCaller()) {
            throw refuseAsClosed();
        }
        if (!mayWait(deadline)) {
            return false;
        }
        if (line.await(deadline, batch, warning, policy)) {
            return true;
        }
        if (room.isClosedToCaller()) {
            throw counted(new PoolClosedException(describe("closed" + during(deadline))));
        }
        return false;
    }

    private boolean mayWait(Deadline deadline) {
        return deadline.limit() != 0 && callerMayWait.getAsBoolean();
    }

    private void refuseIfInterrupted(Deadline wait) {
        if (Thread.currentThread().isInterrupted() && mayWait(wait)) {
            throw refuse("refused a task whose thread was interrupted" + during(wait), new InterruptedException());
        }
    }

    private RejectedExecutionException refuseAsFull(Deadline wait, WaitPolicy policy) {
        refuseIfInterrupted(wait);
        if (wait.hasPassed()) {
            return counted(new PoolFullException(describe("is still full after " + Deadline.describe(wait.elapsed()))));
        }
        String reason = mayWait(wait) ? policy.reasonToStop() : null;
        return counted(new PoolFullException(
                reason != null
                        ? describe("is full") + ". " + reason
                        : describe(
                                "is full, and thread '" + Thread.currentThread().getName() + "' must not block")));
    }

    private static String during(Deadline wait) {
        return " after a wait of " + Deadline.describe(wait.elapsed()) + " for room";
    }

    private String describe(String event) {
        return "Pool '" + status.name() + "' " + event + " (" + status.describeCounts() + ")";
    }

    private RejectedExecutionException counted(RejectedExecutionException refusal) {
        rejected.increment();
        return refusal;
    }
}
