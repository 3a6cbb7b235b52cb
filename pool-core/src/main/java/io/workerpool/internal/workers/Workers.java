package io.workerpool.internal.workers;

import static io.workerpool.internal.workers.Wakeups.SPINNING;
import static io.workerpool.internal.workers.Wakeups.WOKEN;

import io.workerpool.internal.lifecycle.Lifecycle;
import io.workerpool.internal.ordering.Backlog;
import io.workerpool.internal.outcome.TaskFuture;
import io.workerpool.internal.support.Sizes;
import io.workerpool.internal.support.Spinner;
import io.workerpool.internal.waiting.Places;
import io.workerpool.internal.waiting.Runner;
import io.workerpool.internal.waiting.Spare;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The life of a pool's threads: take a task and run it, or else spin, park and in the end retire. */
public final class Workers {

    /** The pool's settings, with the timeout in nanoseconds. */
    public record Limits(Sizes sizes, int minWorkers, long idleTimeout) {}

    /**
     * A worker that has caught up with a stream of tasks lets a few gather before it looks again, or it would fight the
     * submitter for the cache line of every slot. The pause is a nanosecond for each slot, so that a short queue does
     * not fill meanwhile.
     */
    private static final int LONGEST_PAUSE_NANOS = 1000;

    /** After fewer futures in a row there is no pause, since their submitters may be waiting for each in turn. */
    private static final int FUTURES_IN_A_STREAM = 4;

    private static final int STEPS_IN_A_STINT = 32;

    private static final long STOP_CHECK_NANOS = 50_000_000;

    private final Backlog backlog;
    private final Roster roster;
    private final WorkerThreads threads;
    private final Places places;
    private final Lifecycle lifecycle;
    private final BooleanSupplier hasTasks;
    private final Wakeups wakeups;
    private final Standby standby;
    private final Spinner spinner = new Spinner();
    private final AtomicInteger spares = new AtomicInteger();

    /** Only a hint, so a worker may go on using an older value. */
    private int streamPauseNanos;

    public Workers(
            Limits limits,
            Backlog backlog,
            Roster roster,
            WorkerThreads threads,
            Places places,
            Lifecycle lifecycle,
            Standby standby) {
        this.standby = standby;
        this.backlog = backlog;
        this.streamPauseNanos = streamPause(limits.sizes);
        this.roster = roster;
        this.threads = threads;
        this.places = places;
        this.lifecycle = lifecycle;
        this.hasTasks = backlog::hasReadyTask;
        this.wakeups = new Wakeups(
                limits.sizes.capacity(),
                limits.minWorkers,
                limits.idleTimeout,
                backlog.brake,
                hasTasks,
                () -> start(WOKEN));
    }

    /** Called after a task is queued. Returns false if a worker was needed and failed to start. */
    public boolean signal() {
        return wakeups.signal();
    }

    /** The caller then signals. */
    public void resize(Sizes sizes) {
        streamPauseNanos = streamPause(sizes);
        wakeups.resize(sizes.capacity());
    }

    public int alive() {
        return wakeups.alive();
    }

    public boolean haveAllLeft() {
        return wakeups.alive() == 0 && spares.get() == 0;
    }

    public boolean startAhead() {
        if (!wakeups.reserve()) {
            return false;
        }
        if (start(0)) {
            return true;
        }
        wakeups.forget(0);
        wakeups.signal();
        lifecycle.tryTerminate();
        return false;
    }

    public boolean startSpare(Spare spare) {
        spares.incrementAndGet();
        boolean started = threads.start(() -> {
            try {
                spare.run(this::takeInTurn, this::runOnSpare);
            } finally {
                spareLeft();
            }
        });
        if (!started) {
            spareLeft();
        }
        return started;
    }

    /** Makes every worker leave once it finds no task. */
    public void close() {
        wakeups.close();
    }

    private static int streamPause(Sizes sizes) {
        return Math.min(sizes.queueCapacity(), LONGEST_PAUSE_NANOS);
    }

    private boolean start(int roles) {
        return threads.start(new Worker(roles));
    }

    /** Giving way overrides neither the rate limit nor a pause. Returns null if the pool stops or is paused. */
    private @Nullable Object takeInTurn(Supplier<@Nullable Object> taking) {
        while (!lifecycle.isStopped() && !backlog.brake.isPaused()) {
            long wait = backlog.tryStartOutOfTurn();
            if (wait == 0) {
                return backlog.brake.unlessPaused(taking);
            }
            LockSupport.parkNanos(this, Math.min(wait, STOP_CHECK_NANOS));
        }
        return null;
    }

    private void runOnSpare(Runner runner, Object entry) {
        Desk desk = roster.signIn(runner);
        try {
            if (lifecycle.isStopped()) {
                // The stop may have gone through the roster before this desk was on it.
                Thread.currentThread().interrupt();
            }
            desk.run(entry);
        } finally {
            roster.signOut(desk);
        }
    }

    private void spareLeft() {
        spares.decrementAndGet();
        lifecycle.tryTerminate();
    }

    private final class Worker implements Runnable {

        private final Crowding.Sample sample = standby.newSample();

        /** The roles in {@link Wakeups} that this worker holds. */
        private int roles;

        private boolean retired;
        private boolean ranFuture;

        Worker(int roles) {
            this.roles = roles;
        }

        @Override
        public void run() {
            Desk desk = null;
            try {
                desk = roster.signIn(Runner.enterAsWorker(places));
                while (runStint(desk)) {}
            } finally {
                leave(desk);
            }
        }

        /**
         * Returns false when the worker is to leave. A frame that lives as long as its thread keeps its first compiled
         * code, whose calls can fall back to the interpreter for good. With this method between the two loops, only it
         * can be caught so, and the inner loop is entered anew in the newest code.
         */
        private boolean runStint(Desk desk) {
            if (!takeSteps(desk)) {
                return false;
            }
            if (sample.shouldStepAside(STEPS_IN_A_STINT)) {
                // The last task's interrupt would end every nap.
                Thread.interrupted();
                if (wakeups.stepAside()) {
                    roles = WOKEN;
                    standby.napWhileOthersAreAtFullSpeed();
                } else {
                    park(desk);
                }
            }
            return !retired;
        }

        private boolean takeSteps(Desk desk) {
            int inARow = 0;
            for (int steps = 0; steps < STEPS_IN_A_STINT; steps++) {
                // A stop sets the state and then interrupts, so clearing first cannot lose its interrupt.
                Thread.interrupted();
                if (retired || lifecycle.isStopped()) {
                    return false;
                }
                if (runNext(desk)) {
                    inARow++;
                } else {
                    sample.foundNoTask();
                    awaitTask(desk, ranFuture && inARow < FUTURES_IN_A_STREAM ? 0 : streamPauseNanos);
                    inARow = 0;
                }
            }
            return !retired;
        }

        /** Returns false if there is no task. The task's own frame ends here, so an idle worker keeps none alive. */
        private boolean runNext(Desk desk) {
            Object entry = backlog.poll();
            if (entry == null) {
                return false;
            }
            if (roles != 0) {
                wakeups.stopSearching(giveUpRoles());
            }
            // Written only when it changes, since submitters may read something on the same cache line.
            if (ranFuture != entry instanceof TaskFuture<?>) {
                ranFuture = !ranFuture;
            }
            desk.run(entry);
            return true;
        }

        private void awaitTask(Desk desk, int pauseNanos) {
            // One of too many workers would see tasks that it may not take. It retires by parking.
            if (!backlog.brake.hasTooManyWorkers() && ((roles & SPINNING) != 0 || wakeups.startSpinning())) {
                roles |= SPINNING;
                if (spinner.spinUntil(hasTasks, pauseNanos)) {
                    return;
                }
            }
            if ((roles & SPINNING) == 0 && standby.isWorthwhile() && (roles == WOKEN || wakeups.standBy())) {
                roles = WOKEN;
                standby.napWhileOthersKeepUp();
                return;
            }
            park(desk);
        }

        private void park(Desk desk) {
            desk.rest();
            retired = !wakeups.park(giveUpRoles());
            roles = retired ? 0 : WOKEN;
        }

        private int giveUpRoles() {
            int held = roles;
            roles = 0;
            return held;
        }

        private void leave(@Nullable Desk desk) {
            Runner.leave();
            if (desk != null) {
                roster.signOut(desk);
            }
            if (!retired) {
                wakeups.forget(giveUpRoles());
                if (!lifecycle.isStopped()) {
                    // An error outside any task, such as running out of memory, ended this worker.
                    wakeups.signal();
                }
            }
            lifecycle.tryTerminate();
        }
    }
}
