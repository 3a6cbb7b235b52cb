package io.workerpool.internal;

import static java.util.Objects.requireNonNull;

import io.workerpool.internal.admission.Batch;
import io.workerpool.internal.outcome.MemberFuture;
import io.workerpool.internal.support.Deadline;
import io.workerpool.internal.support.Ending;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Tasks in the order added, of which the first to fail cancels the rest. A group and a map are both made of this. */
final class Members<T extends @Nullable Object> implements Batch {

    private final View view;
    private final Engine engine;
    private final BiConsumer<Throwable, MemberFuture<T>> onFailure = this::failAllBut;
    private final Set<Thread> waitingForRoom = ConcurrentHashMap.newKeySet();

    /** Held while a task is queued, so that a failure either finds the task or keeps it out. */
    private final ReentrantLock lock = new ReentrantLock();

    private final List<MemberFuture<T>> futures = new ArrayList<>();

    /** How many futures at the front are known to have started. It spares the deadlock check a search. */
    private int started;

    /** Volatile: pairs with isSettled() in an adder, which lists itself or takes the lock, and then reads. */
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    Members(View view) {
        this.view = view;
        this.engine = view.engine;
    }

    /** Adds a task and returns its future, or returns null if there has been a failure. */
    @Nullable
    MemberFuture<T> add(Callable<? extends T> task) {
        MemberFuture<T> future = new MemberFuture<>(engine.outcomes, task, onFailure);
        if (isSettled()) {
            return null;
        }
        engine.interceptors.prepare(future);
        if (!engine.admission.admitAtOnce() && !awaitRoom()) {
            return null;
        }
        lock.lock();
        try {
            if (isSettled()) {
                engine.outcomes.freeUnstarted(Ending.REFUSED);
                return null;
            }
            view.enqueue(future);
            futures.add(future);
            return future;
        } finally {
            lock.unlock();
        }
    }

    /** Returns the tasks from that position on. */
    List<MemberFuture<T>> from(int position) {
        lock.lock();
        try {
            return new ArrayList<>(futures.subList(position, futures.size()));
        } finally {
            lock.unlock();
        }
    }

    /** Forgets the first {@code count} tasks, which have ended. */
    void forget(int count) {
        lock.lock();
        try {
            futures.subList(0, count).clear();
            started = Math.max(0, started - count);
        } finally {
            lock.unlock();
        }
    }

    /** Waits for one task's result. If it has none, throws the first failure of any. */
    T resultOf(MemberFuture<T> future) throws InterruptedException, ExecutionException {
        try {
            return future.get();
        } catch (ExecutionException failed) {
            fail(requireNonNull(failed.getCause()));
        } catch (CancellationException cancelled) {
            fail(cancelled);
        }
        throw new ExecutionException(failure.get());
    }

    void throwIfFailed() throws ExecutionException {
        if (isSettled()) {
            throw new ExecutionException(failure.get());
        }
    }

    /** Cancels and interrupts every task, and keeps later ones out. Only the first cause is kept. */
    void fail(Throwable cause) {
        failAllBut(cause, null);
    }

    /** Keeps later tasks out. Returns false if there has been a failure already. */
    boolean settle(Throwable cause) {
        boolean first = failure.compareAndSet(null, cause);
        if (first) {
            waitingForRoom.forEach(LockSupport::unpark);
        }
        return first;
    }

    @Override
    public boolean isSettled() {
        return failure.get() != null;
    }

    @Override
    public @Nullable Object queuedTask(boolean take) {
        lock.lock();
        try {
            for (; started < futures.size(); started++) {
                MemberFuture<T> future = futures.get(started);
                Object queued = future.queuedSelfOrKeyHolder(take);
                // Members share their key, so all that follow one behind it are behind it too.
                if (queued != null || future.isBehindKey()) {
                    return queued;
                }
            }
            return null;
        } finally {
            lock.unlock();
        }
    }

    /** Cancelling waits for a member that is ending. So a later failure must not block, and the first spares itself. */
    private void failAllBut(Throwable cause, @Nullable MemberFuture<T> failing) {
        if (settle(cause)) {
            List<MemberFuture<T>> others = from(0);
            others.remove(failing);
            Invocation.cancelAll(others);
        }
    }

    private boolean awaitRoom() {
        waitingForRoom.add(Thread.currentThread());
        try {
            return engine.admission.admitNext(Deadline.UNLIMITED, this);
        } finally {
            waitingForRoom.remove(Thread.currentThread());
        }
    }
}
