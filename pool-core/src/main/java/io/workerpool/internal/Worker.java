package io.workerpool.internal;

import static java.util.Objects.requireNonNull;

import io.workerpool.internal.OutcomeCounters.Outcome;
import org.jspecify.annotations.Nullable;

/** One of a pool's threads: it takes a task and runs it, or else spins, parks and in the end retires. */
final class Worker implements Runnable, WaitGraph.Node {

    private static final ThreadLocal<Worker> CURRENT = new ThreadLocal<>();

    final Engine engine;
    final int stripe;
    final RunClock clock;

    /** Whether it only ever runs awaited tasks in the place of a blocked worker, as {@link Compensation} says. */
    final boolean isStandIn;

    // For the deadlock detector. Volatile: each pairs with its reads on other threads.
    volatile @Nullable Watch watch;
    volatile @Nullable Worker standIn;
    volatile @Nullable Worker standsInFor;
    volatile @Nullable Children children;
    volatile boolean isExitingJvm;

    /** Set while its stand-in runs several members of its batch. Volatile: pairs with Compensation.awaitSlice(). */
    volatile @Nullable Deadline slice;

    /** How many waiting tasks the running one is nested in. Published by the write of its watch. */
    int depth;

    /** The entry that the running task submitted last. It only decides about a warning, so a stale read is harmless. */
    @Nullable
    Object lastChild;

    /**
     * One step when a task starts and one when all that follows from it is done, so it is odd while busy. Release:
     * pairs with the read in WorkerSet, which then also sees the task's effects and the tasks that it added.
     */
    private final PaddedLong steps = new PaddedLong();

    private final IdleWorkers.Sleeper sleeper = new IdleWorkers.Sleeper();

    /** Volatile: pairs with a stop, which sets the state and then reads this; the worker does the reverse. */
    private volatile @Nullable Thread thread;

    /** Null for a bare task. Published by the step that starts it, which pairs with the read in currentJob(). */
    private @Nullable Job job;

    /** The roles in {@link IdleWorkers} that it holds. */
    private int roles;

    private boolean retired;

    Worker(Engine engine, int stripe, int roles, boolean isStandIn) {
        this.engine = engine;
        this.stripe = stripe;
        this.roles = roles;
        this.isStandIn = isStandIn;
        this.clock = new RunClock(engine.timer);
    }

    /** Returns null on a thread that belongs to no pool. */
    static @Nullable Worker current() {
        return CURRENT.get();
    }

    /** No step leaves the pool half changed when it fails, so after an error the worker simply goes on. */
    @Override
    public void run() {
        thread = Thread.currentThread();
        boolean working = true;
        Throwable unlogged = null;
        while (true) {
            try {
                CURRENT.set(this);
                // Not in the handler, where even the message could fail for want of memory.
                if (unlogged != null) {
                    Log.error("A pool's worker met an error outside any task, and goes on", unlogged);
                }
                while (working) {
                    working = isStandIn ? engine.compensation.serve(this) : serve();
                }
                leave();
                return;
            } catch (Throwable failure) {
                unlogged = failure instanceof OutOfMemoryError ? null : failure;
                Jvm.backOff();
            }
        }
    }

    /** Runs a task or waits for one. Returns false when the worker is to leave. An idle one keeps no task alive. */
    private boolean serve() {
        // A stop sets the state and then interrupts, so clearing first cannot lose its interrupt.
        Thread.interrupted();
        if (engine.lifecycle.isStopped()) {
            return false;
        }
        Object entry = engine.queue.poll();
        if (entry == null) {
            return awaitTask();
        }
        if (roles != 0) {
            engine.workers.idle.stopSearching(giveUpRoles());
        }
        while (entry != null) {
            entry = execute(entry);
        }
        return true;
    }

    /** Returns the next job of the same key, if this worker is to run it. */
    @Nullable
    Job execute(Object entry) {
        Job started = entry instanceof Job queued ? queued : null;
        if (started != null) {
            if (!start(started)) {
                return null;
            }
            job = started;
        }
        long before = steps.get();
        steps.setRelease(before + 1);
        try {
            return started != null ? started.run(this) : runBare(entry);
        } finally {
            try {
                if (children != null || lastChild != null || standIn != null) {
                    endNesting();
                }
            } finally {
                if (started != null) {
                    job = null;
                }
                steps.setRelease(before + 2);
            }
        }
    }

    private boolean start(Job queued) {
        while (true) {
            try {
                return queued.start(this);
            } catch (OutOfMemoryError passing) {
                // The job has left the queue, so nobody else would run or end it.
                Jvm.backOff();
            }
        }
    }

    private @Nullable Job runBare(Object task) {
        try {
            Tasks.run(task);
        } catch (Throwable failure) {
            engine.permits.release(stripe, Outcome.FAILED);
            engine.report(task, failure);
            return null;
        }
        engine.permits.release(stripe, Outcome.SUCCEEDED);
        return null;
    }

    private void endNesting() {
        Children own = children;
        children = null;
        lastChild = null;
        if (own != null) {
            own.end();
        }
        Compensation.awaitStandIn(this);
    }

    private boolean awaitTask() {
        IdleWorkers idle = engine.workers.idle;
        // One of too many workers would see tasks that it may not take. It retires by parking.
        if (!engine.queue.gate.tooManyWorkers && ((roles & IdleWorkers.SPINNING) != 0 || idle.startSpinning())) {
            roles |= IdleWorkers.SPINNING;
            if (engine.workers.spinForTask()) {
                return true;
            }
        }
        clock.rest();
        retired = !idle.park(sleeper, giveUpRoles());
        roles = retired ? 0 : IdleWorkers.WOKEN;
        return !retired;
    }

    private int giveUpRoles() {
        int held = roles;
        roles = 0;
        return held;
    }

    private void leave() {
        // A factory's thread may go on to do other things.
        CURRENT.remove();
        thread = null;
        clock.rest();
        engine.workers.remove(this);
        if (!retired && !isStandIn) {
            retired = true;
            engine.workers.idle.forget(giveUpRoles());
        }
        engine.lifecycle.tryTerminate();
    }

    /** Called when the running task submits a job, to this pool or another. */
    void adopt(Job child) {
        lastChild = child;
        if (children == null && (child.future != null || Children.mayBeAwaited(requireNonNull(child.task)))) {
            children = new Children(engine.monitor, job == null ? null : job.parent);
        }
        child.parent = children;
    }

    /** A job that skips the queue must start at once, with nothing left for this worker to wait for. */
    boolean canTakeNextOfKey() {
        return !isStandIn && standIn == null && children == null;
    }

    @Nullable
    Thread thread() {
        return thread;
    }

    void interrupt() {
        Thread running = thread;
        if (running != null) {
            running.interrupt();
        }
    }

    /** Another thread may find it ended. */
    @Nullable
    Job currentJob() {
        return isBusy(steps()) ? job : null;
    }

    long steps() {
        return steps.get();
    }

    static boolean isBusy(long steps) {
        return steps % 2 == 1;
    }

    /** Returns what the running task is blocked on, if that is a future or a pool. */
    @Nullable
    Wait currentWait() {
        Watch watching = watch;
        if (watching != null && !watching.wait.isOver()) {
            return watching.wait;
        }
        // A future's callbacks can run inside a wait that is over, and park on another future.
        return isBusy(steps()) ? Children.parkedWaitOf(this) : null;
    }

    @Override
    public boolean addCauses(WaitGraph graph) {
        Wait wait = currentWait();
        return wait != null && graph.addWait(wait);
    }
}
