package io.workerpool.internal;

import static java.util.Objects.requireNonNull;

import io.workerpool.internal.Admission.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Jobs that one caller adds and then waits for, in the order added: a group, a map's window, or an invocation. */
final class JobBatch<T extends @Nullable Object> {

    private final ConfiguredSubmitter submitter;
    private final Request untimed = new Request(Deadline.UNLIMITED, false, this);

    /** Whether the first failure of a member settles the batch. */
    private final boolean failsTogether;

    // Guarded by this.
    private final List<JobFuture<T>> members = new ArrayList<>();
    private final List<Thread> blockedAdders = new ArrayList<>();

    /** How many members at the front are known to have started. It spares the deadlock detector a search. */
    private int started;

    /** Written under the lock. Volatile: pairs with the read by a worker that is about to start a member. */
    private volatile @Nullable Throwable cause;

    JobBatch(ConfiguredSubmitter submitter, boolean failsTogether) {
        this.submitter = submitter;
        this.failsTogether = failsTogether;
    }

    /** Returns the task's future, or null if the batch is settled or {@code nanos} pass before there is room. */
    @Nullable
    JobFuture<T> add(Callable<? extends T> task, long nanos) {
        requireNonNull(task, "task");
        Request request = nanos == Deadline.UNLIMITED ? untimed : new Request(nanos, false, this);
        return isSettled() ? null : submitter.submitTo(this, task, request);
    }

    /** Called before a worker can find the job. So whoever settles the batch finds it, or it finds the batch settled. */
    @SuppressWarnings("unchecked") // It was made by add().
    synchronized void accepted(JobFuture<?> member) {
        members.add((JobFuture<T>) member);
    }

    /** Says that the calling thread begins or ends a wait for room, which must end if the batch is settled. */
    synchronized void setBlocked(boolean blocked) {
        if (blocked) {
            blockedAdders.add(Thread.currentThread());
        } else {
            blockedAdders.remove(Thread.currentThread());
        }
    }

    /** Returns the members from that position on. */
    synchronized List<JobFuture<T>> from(int position) {
        return new ArrayList<>(members.subList(position, members.size()));
    }

    /** Forgets the first {@code count} members, which have ended. */
    synchronized void forget(int count) {
        members.subList(0, count).clear();
        started = Math.max(0, started - count);
    }

    /** Waits for one member's result. If it has none, throws the first failure of any. */
    T resultOf(JobFuture<T> member) throws InterruptedException, ExecutionException {
        try {
            return member.get();
        } catch (ExecutionException failed) {
            fail(requireNonNull(failed.getCause()));
        } catch (CancellationException cancelled) {
            fail(cancelled);
        }
        throw new ExecutionException(cause);
    }

    void throwIfSettled() throws ExecutionException {
        if (isSettled()) {
            throw new ExecutionException(cause);
        }
    }

    /** Cancels and interrupts every member, and keeps later ones out. */
    void fail(Throwable failure) {
        settle(failure);
        cancelFrom(0);
    }

    /** Keeps members from starting, and later ones out. Only the first cause is kept. It neither blocks nor allocates. */
    synchronized void settle(Throwable why) {
        if (cause == null) {
            cause = why;
            for (int index = 0; index < blockedAdders.size(); index++) {
                LockSupport.unpark(blockedAdders.get(index));
            }
        }
    }

    boolean isSettled() {
        return cause != null;
    }

    void memberFails(Throwable failure) {
        if (failsTogether) {
            settle(failure);
        }
    }

    /** Called after {@link #memberFails}, on a thread that may run callbacks. */
    void cancelAllIfFirst(Throwable failure) {
        if (cause == failure) {
            cancelFrom(0);
        }
    }

    /** Goes backwards, so that interrupting a running member does not let one that waits begin. */
    List<JobFuture<T>> cancelFrom(int position) {
        List<JobFuture<T>> rest = from(position);
        for (int index = rest.size() - 1; index >= 0; index--) {
            rest.get(index).job().cancelAndComplete(true);
        }
        return rest;
    }

    /** Returns the first member that has not started, if any. */
    synchronized @Nullable Job firstWaiting() {
        while (started < members.size() && !members.get(started).job().isWaiting()) {
            started++;
        }
        return started < members.size() ? members.get(started).job() : null;
    }
}
