package io.workerpool.internal.lifecycle;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.workerpool.internal.support.Log;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** How far a pool has closed. It only moves forwards, and may skip states. */
@SuppressWarnings("EnumOrdinal") // The order of the states is their meaning.
public final class Lifecycle {

    /** The states before termination, in order. */
    public enum State {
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
    private final CompletableFuture<@Nullable Void> terminating = new CompletableFuture<>();
    private final BooleanSupplier nothingLeft;

    /** Terminates once it is shut down and {@code nothingLeft} finds no task and no worker. */
    public Lifecycle(BooleanSupplier nothingLeft) {
        this.nothingLeft = nothingLeft;
    }

    /** Admission must already be closed as far as that state says. */
    public void advanceTo(State next) {
        state.accumulateAndGet(next.ordinal(), Math::max);
        tryTerminate();
    }

    public boolean hasReached(State other) {
        return state.get() >= other.ordinal();
    }

    public boolean isStopped() {
        return hasReached(State.STOPPED);
    }

    /** Called after whatever may have removed the last task or worker. */
    public void tryTerminate() {
        // Volatile: the state's write in advanceTo() pairs with the caller's write of a count. Each side then reads
        // the other's, so one of them terminates the pool.
        if (hasReached(State.SHUT_DOWN) && nothingLeft.getAsBoolean() && terminating.complete(null)) {
            terminated.countDown();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Its failure is logged.
    public void onTermination(Runnable action) {
        terminating.thenRun(action).exceptionally(failure -> {
            Log.error("An action on a pool's termination threw", failure);
            return null;
        });
    }

    public boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    public boolean awaitTermination(long nanos) throws InterruptedException {
        return isTerminated() || terminated.await(nanos, NANOSECONDS);
    }
}
