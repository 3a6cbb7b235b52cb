package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** How far a pool has closed. It only moves forwards, and may skip states. */
@SuppressWarnings("EnumOrdinal") // The order of the states is their meaning.
final class Lifecycle {

    /** The states before termination, in order. */
    enum State {
        /** Accepts tasks. */
        RUNNING,
        /** Accepts only follow-ups from pools' own tasks. */
        DRAINING,
        /** Accepts nothing, and runs what it holds. Workers leave when they find no task. */
        SHUT_DOWN,
        /** Accepts nothing and starts nothing. */
        STOPPED
    }

    private final AtomicInteger state = new AtomicInteger(State.RUNNING.ordinal());
    private final CountDownLatch terminated = new CountDownLatch(1);
    private final String poolName;
    private final BooleanSupplier nothingLeft;

    /** Guarded by this. Null once a thread has taken them, which is the one that terminates the pool. */
    private @Nullable List<Runnable> actions = new ArrayList<>();

    /** Guarded by this. */
    private @Nullable Thread terminator;

    /** Terminates once it is shut down and {@code nothingLeft} finds no task and no worker. */
    Lifecycle(String poolName, BooleanSupplier nothingLeft) {
        this.poolName = poolName;
        this.nothingLeft = nothingLeft;
    }

    /** Admission must already be closed as far as that state says. */
    void advanceTo(State next) {
        state.accumulateAndGet(next.ordinal(), Math::max);
        tryTerminate();
    }

    boolean hasReached(State other) {
        return state.get() >= other.ordinal();
    }

    boolean isStopped() {
        return hasReached(State.STOPPED);
    }

    /** Called after whatever may have removed the last task or worker. */
    void tryTerminate() {
        // Volatile: the state's write in advanceTo() pairs with the caller's write of a count. Each side then reads
        // the other's, so one of them terminates the pool.
        List<Runnable> due = hasReached(State.SHUT_DOWN) && nothingLeft.getAsBoolean() ? takeActions() : null;
        if (due != null) {
            try {
                due.forEach(this::run);
            } finally {
                terminated.countDown();
            }
        }
    }

    void onTermination(Runnable action) {
        if (!keepForLater(action)) {
            run(action);
        }
    }

    /** Returns true already while the actions run. */
    synchronized boolean hasEnded() {
        return actions == null;
    }

    /** An action that closes the pool again must not wait for itself. */
    synchronized boolean isTerminatedForCaller() {
        return isTerminated() || Thread.currentThread().equals(terminator);
    }

    boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    boolean awaitTermination(long nanos) throws InterruptedException {
        return isTerminated() || terminated.await(nanos, NANOSECONDS);
    }

    private synchronized boolean keepForLater(Runnable action) {
        return actions != null && actions.add(action);
    }

    private synchronized @Nullable List<Runnable> takeActions() {
        List<Runnable> taken = actions;
        actions = null;
        terminator = taken == null ? terminator : Thread.currentThread();
        return taken;
    }

    private void run(Runnable action) {
        try {
            action.run();
        } catch (Throwable failure) {
            Log.error("An action on the termination of pool '" + poolName + "' threw", failure);
        }
    }
}
