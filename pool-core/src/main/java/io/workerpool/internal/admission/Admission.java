package io.workerpool.internal.admission;

import io.workerpool.PoolClosedException;
import io.workerpool.PoolFullException;
import io.workerpool.internal.support.Deadline;
import io.workerpool.internal.support.Sizes;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;

/** Gives a submitter room, makes it wait for some, or refuses it and says why. */
public final class Admission {

    /** What a refusal or a warning says of the pool. */
    public interface Status {

        String name();

        String describeCounts();

        String describeWorkers();
    }

    private final Room room;
    private final WaitingLine line;
    private final long submitTimeout;
    private final BooleanSupplier callerMayWait;
    private final Status status;
    private final LongWaitWarning warning;
    private final LongAdder rejected = new LongAdder();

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
        if (!room.tryTake()) {
            admitNext(Deadline.UNLIMITED, Batch.NONE);
        }
    }

    /** Takes room if there is some now. False is not a refusal: the caller goes on to wait. */
    public boolean admitAtOnce() {
        return room.tryTake();
    }

    /** Takes room within {@code nanos}, or returns false. */
    public boolean tryAdmit(long nanos) {
        if (room.tryTake() || await(Deadline.after(nanos), Batch.NONE)) {
            return true;
        }
        rejected.increment();
        return false;
    }

    /** As {@link #admit}, but returns false if {@code nanos} pass first or the batch is settled. */
    public boolean admitNext(long nanos, Batch batch) {
        if (room.tryTake()) {
            return true;
        }
        Deadline deadline = Deadline.after(Math.min(nanos, submitTimeout));
        if (await(deadline, batch)) {
            return true;
        }
        if (batch.isSettled() || (nanos < submitTimeout && deadline.hasPassed())) {
            return false;
        }
        throw counted(new PoolFullException(
                deadline.hasPassed()
                        ? describe("is still full after " + Deadline.describe(deadline.elapsed()))
                        : describe(
                                "is full, and thread '" + Thread.currentThread().getName() + "' must not block")));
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

    /** Returns false only if the pool is still full. */
    private boolean await(Deadline deadline, Batch batch) {
        if (room.isClosedToCaller()) {
            throw refuseAsClosed();
        }
        if (deadline.limit() == 0 || !callerMayWait.getAsBoolean()) {
            return false;
        }
        if (line.await(deadline, batch, warning)) {
            return true;
        }
        if (room.isClosedToCaller()) {
            throw counted(new PoolClosedException(describe("closed" + during(deadline))));
        }
        if (Thread.currentThread().isInterrupted()) {
            throw refuse("refused a task whose thread was interrupted" + during(deadline), new InterruptedException());
        }
        return false;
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
