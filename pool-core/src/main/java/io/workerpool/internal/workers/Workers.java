package io.workerpool.internal.workers;

import static io.workerpool.internal.workers.Wakeups.SPINNING;
import static io.workerpool.internal.workers.Wakeups.WOKEN;

import io.workerpool.internal.lifecycle.Lifecycle;
import io.workerpool.internal.ordering.TaskQueue;
import io.workerpool.internal.support.Spinner;
import io.workerpool.internal.waiting.Places;
import io.workerpool.internal.waiting.Runner;
import io.workerpool.internal.waiting.Spare;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The life of a pool's threads: take a task and run it, or else spin, park and in the end retire. */
public final class Workers {

    /** How many workers there may be, how many stay, and for how many nanoseconds the others stay idle. */
    public record Limits(int capacity, int minWorkers, long idleTimeout) {}

    private final TaskQueue queue;
    private final Roster roster;
    private final WorkerThreads threads;
    private final Places places;
    private final Lifecycle lifecycle;
    private final BooleanSupplier hasTasks;
    private final Wakeups wakeups;
    private final Spinner spinner = new Spinner(Long.getLong("p.work", 100));
    private final AtomicInteger spares = new AtomicInteger();

    public Workers(
            Limits limits, TaskQueue queue, Roster roster, WorkerThreads threads, Places places, Lifecycle lifecycle) {
        this.queue = queue;
        this.roster = roster;
        this.threads = threads;
        this.places = places;
        this.lifecycle = lifecycle;
        this.hasTasks = queue::hasEntries;
        this.wakeups =
                new Wakeups(limits.capacity, limits.minWorkers, limits.idleTimeout, hasTasks, () -> start(WOKEN));
    }

    /** Called after a task is queued. Returns false if a worker was needed and failed to start. */
    public boolean signal() {
        return wakeups.signal();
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
                spare.run(this::runOnSpare);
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

    private boolean start(int roles) {
        return threads.start(new Worker(roles));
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

        /** The roles in {@link Wakeups} that this worker holds. */
        private int roles;

        private boolean retired;

        Worker(int roles) {
            this.roles = roles;
        }

        @Override
        public void run() {
            Desk desk = null;
            try {
                desk = roster.signIn(Runner.enterAsWorker(places));
                while (!retired && step(desk)) {}
            } finally {
                leave(desk);
            }
        }

        /** Runs one task, or waits for one. The task's own frame ends here, so an idle worker keeps none alive. */
        private boolean step(Desk desk) {
            // A stop sets the state and then interrupts, so clearing first cannot lose its interrupt.
            Thread.interrupted();
            if (lifecycle.isStopped()) {
                return false;
            }
            Object entry = queue.poll();
            if (entry == null) {
                awaitTask();
                return true;
            }
            if (roles != 0) {
                wakeups.stopSearching(giveUpRoles());
            }
            desk.run(entry);
            return true;
        }

        private void awaitTask() {
            if ((roles & SPINNING) != 0 || wakeups.startSpinning()) {
                roles |= SPINNING;
                if (spinner.spinUntil(hasTasks)) {
                    return;
                }
            }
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
