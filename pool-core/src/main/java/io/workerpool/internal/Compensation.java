package io.workerpool.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Runs awaited tasks when every worker of a pool is blocked. Each runs on a stand-in: a thread that takes the place of
 * one blocked worker, so that no more tasks are at work than the capacity. Stand-ins are kept for a second, for reuse.
 */
final class Compensation {

    static final int DEEPEST_NESTING = 256;

    private static final long KEEP_ALIVE_NANOS = SECONDS.toNanos(1);

    /** How often a stand-in that waits for the rate limit looks whether it is still needed. */
    private static final long RECHECK_NANOS = MILLISECONDS.toNanos(50);

    private static final long SLICE_NANOS = MILLISECONDS.toNanos(1);

    private final Engine engine;
    private final ReentrantLock lock = new ReentrantLock();

    /** Guarded by the lock. The one that worked last is first. */
    @SuppressWarnings("JdkObsolete") // An ArrayDeque that cannot grow for want of memory loses its elements.
    private final Deque<Worker> idle = new LinkedList<>();

    /** Volatile: pairs with the state in Lifecycle.tryTerminate(). */
    private final AtomicInteger atWork = new AtomicInteger();

    private final AtomicLong lastRepeat = new AtomicLong(System.nanoTime());

    Compensation(Engine engine) {
        this.engine = engine;
    }

    boolean isIdle() {
        return atWork.get() == 0;
    }

    /** A search may visit every worker, so thousands that are blocked must share their repeats of it. */
    boolean mayRepeatSearch() {
        long last = lastRepeat.get();
        long now = System.nanoTime();
        return now - last >= engine.workers.idle.alive() * 1_000L && lastRepeat.compareAndSet(last, now);
    }

    /** A paused pool moves again when it is resumed, and compensation must not do that in its stead. */
    boolean isStalled() {
        return !engine.queue.gate.paused && engine.queue.hasEntries() && engine.workers.areAllBlocked();
    }

    /** Gives a stand-in to each blocked thread that waits for a queued task. Returns true if some wait will now end. */
    boolean startIfStalled() {
        if (!isStalled()) {
            return false;
        }
        lock.lock();
        try {
            List<Worker> blocked = new ArrayList<>();
            int free = engine.sizes().capacity();
            for (Worker worker : engine.workers.all()) {
                if (worker.standIn == null && worker.currentWait() != null) {
                    blocked.add(worker);
                } else if (worker.standIn == null && worker.standsInFor != null) {
                    free--;
                }
            }
            return startFor(blocked, free);
        } finally {
            lock.unlock();
        }
    }

    private boolean startFor(List<Worker> blocked, int most) {
        WaitGraph graph = new WaitGraph(engine);
        int started = 0;
        for (Worker worker : blocked) {
            if (started < most && graph.findAwaitedEntry(worker) != null) {
                if (!failIfNestedTooDeep(graph.lastWaiter()) && !assignStandIn(worker)) {
                    break;
                }
                started++;
            }
        }
        return started > 0;
    }

    /** A wait on a plain future cannot be made to throw, and one for the whole pool ends by itself. */
    private boolean failIfNestedTooDeep(Worker waiter) {
        Watch watch = waiter.watch;
        boolean tooDeep = watch != null && waiter.depth >= DEEPEST_NESTING && !watch.wait.awaitsAllOf(engine);
        if (tooDeep) {
            requireNonNull(watch).nestedTooDeep = true;
        }
        return tooDeep;
    }

    private boolean assignStandIn(Worker blocked) {
        atWork.incrementAndGet();
        Worker reused = idle.pollFirst();
        if (reused != null) {
            blocked.standIn = reused;
            reused.standsInFor = blocked;
            LockSupport.unpark(reused.thread());
        } else if (!engine.workers.start(0, blocked)) {
            blocked.standIn = null;
            atWork.decrementAndGet();
            return false;
        }
        return true;
    }

    /** One round of a stand-in's life. Returns false when it is to leave. */
    boolean serve(Worker standIn) {
        Worker blocked = standIn.standsInFor;
        if (blocked == null) {
            return awaitAssignment(standIn);
        }
        runAwaitedTasks(standIn, blocked);
        standIn.clock.rest();
        lock.lock();
        try {
            idle.addFirst(standIn);
            standIn.standsInFor = null;
            blocked.standIn = null;
            atWork.decrementAndGet();
        } finally {
            lock.unlock();
        }
        engine.lifecycle.tryTerminate();
        Watch watch = blocked.watch;
        if (watch == null) {
            PoolMonitor.lookSoon();
        } else if (watch.wait instanceof StandInWait) {
            LockSupport.unpark(blocked.thread());
        } else if (!watch.wait.isOver()) {
            WaitGraph.endDeadlockOf(blocked);
        }
        return true;
    }

    /** Each task stays queued until now, so a thread that fails to start loses nothing. */
    private void runAwaitedTasks(Worker standIn, Worker blocked) {
        boolean hasRun = false;
        while (true) {
            // A stop sets the state and then interrupts, so clearing first cannot lose its interrupt.
            Thread.interrupted();
            // Volatile: this follows the write of `standIn`, which the worker reads after its wait. So either that
            // worker is still blocked, or it will not take another task before the stand-in is done.
            Wait wait = blocked.currentWait();
            if (wait == null || (wait instanceof Children.Parked parked && parked.mayBeOver(hasRun))) {
                return;
            }
            WaitGraph graph = new WaitGraph(engine);
            Object entry = graph.findAwaitedEntry(blocked);
            if (entry == null
                    || engine.lifecycle.isStopped()
                    || engine.queue.gate.paused
                    || failIfNestedTooDeep(graph.lastWaiter())) {
                return;
            }
            if (engine.queue.takeOutOfTurn(entry)) {
                hasRun = true;
                standIn.depth = graph.lastWaiter().depth + 1;
                run(standIn, entry, graph.lastWaiter() == blocked ? blocked : null);
            } else {
                LockSupport.parkNanos(this, Math.min(engine.queue.timeUntilStart() + 1, RECHECK_NANOS));
            }
        }
    }

    /**
     * A caller that waits for a batch would need a stand-in again for each member, at the price of two thread switches.
     * So for one short slice it stays blocked, and the stand-in goes on with the next members.
     */
    private void run(Worker standIn, Object entry, @Nullable Worker waiter) {
        JobBatch<?> batch = waiter != null && entry instanceof Job job ? job.batch : null;
        Deadline slice = Deadline.after(SLICE_NANOS);
        if (waiter != null && batch != null) {
            waiter.slice = slice;
        }
        Object next = entry;
        do {
            engine.gaveWay.increment();
            standIn.execute(next);
            Thread.interrupted();
            next = batch == null || slice.hasPassed() || engine.lifecycle.isStopped() ? null : batch.firstWaiting();
        } while (next != null && engine.queue.takeOutOfTurn(next));
        if (waiter != null && batch != null) {
            waiter.slice = null;
            LockSupport.unpark(waiter.thread());
        }
    }

    /** Called by a worker whose wait is over. */
    static void awaitSlice(Worker worker) {
        for (Deadline slice = worker.slice;
                slice != null && !slice.hasPassed() && !Thread.currentThread().isInterrupted();
                slice = worker.slice) {
            LockSupport.parkNanos(slice, slice.remaining());
        }
    }

    private boolean awaitAssignment(Worker standIn) {
        Deadline deadline = Deadline.after(KEEP_ALIVE_NANOS);
        while (standIn.standsInFor == null && !deadline.hasPassed() && !engine.lifecycle.hasEnded()) {
            Thread.interrupted();
            LockSupport.parkNanos(this, deadline.remaining());
        }
        if (standIn.standsInFor != null) {
            return true;
        }
        lock.lock();
        try {
            return !idle.removeLastOccurrence(standIn);
        } finally {
            lock.unlock();
        }
    }

    /** Called when the pool terminates, so that no idle stand-in outlives it. */
    void wakeAll() {
        for (Worker worker : engine.workers.all()) {
            LockSupport.unpark(worker.thread());
        }
    }

    /**
     * Waits until the worker's stand-in is done. A timed or interrupted wait can end before it is, and starting the
     * next task then would exceed the capacity.
     */
    static void awaitStandIn(Worker worker) {
        if (worker.standIn == null) {
            return;
        }
        try (Watch watch = Watch.begin(new StandInWait(worker))) {
            // The check may use up the wake-up, so it comes before the reason to be woken.
            for (long nanos = watch.check(); worker.standIn != null; nanos = watch.check()) {
                // No task is running here to pass an interrupt on to.
                Thread.interrupted();
                LockSupport.parkNanos(watch, nanos);
            }
        }
    }

    private record StandInWait(Worker worker) implements Wait {

        @Override
        public boolean isOver() {
            return worker.standIn == null;
        }

        @Override
        public boolean addCauses(WaitGraph graph) {
            Worker standIn = worker.standIn;
            if (standIn != null) {
                graph.add(standIn);
            }
            return standIn != null;
        }
    }
}
