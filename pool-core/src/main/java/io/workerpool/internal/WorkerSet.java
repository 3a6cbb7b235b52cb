package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A pool's threads, stand-ins included. Reading it never slows a submitter or a busy worker. */
final class WorkerSet {

    /** How many tasks have ever started, and who is busy now. */
    record Snapshot(long started, List<Worker> busy) {}

    final IdleWorkers idle;
    final WorkerThreads threads;

    private final Engine engine;
    private final BooleanSupplier hasTask;
    private final Spinner spinner = new Spinner();

    /** Changed under this, together with the counts. The deadlock detector reads it without. */
    private final Set<Worker> all = ConcurrentHashMap.newKeySet();

    private long startedByFormerWorkers;
    private int everAdded;

    WorkerSet(Engine engine, WorkerThreads threads) {
        Settings settings = engine.settings;
        this.engine = engine;
        this.threads = threads;
        this.hasTask = engine.queue::hasReadyEntry;
        this.idle = new IdleWorkers(
                settings.firstSizes().capacity(),
                settings.minWorkers(),
                NANOSECONDS.convert(settings.idleTimeout()),
                engine.queue.gate,
                hasTask,
                () -> start(IdleWorkers.WOKEN, null));
    }

    /** Starts a worker ahead of demand. Returns false at capacity, or if its thread does not start. */
    boolean startAhead() {
        if (!idle.reserve()) {
            return false;
        }
        if (start(0, null)) {
            return true;
        }
        idle.forget(0);
        idle.signal();
        engine.lifecycle.tryTerminate();
        return false;
    }

    /** Starts a worker with those roles, or a stand-in for that worker. It never throws. */
    boolean start(int roles, @Nullable Worker standsInFor) {
        Worker worker = null;
        try {
            worker = new Worker(engine, nextStripe(), roles, standsInFor != null);
            if (standsInFor != null) {
                worker.standsInFor = standsInFor;
                standsInFor.standIn = worker;
            }
            all.add(worker);
            threads.start(worker);
            return true;
        } catch (Throwable failure) {
            if (worker != null) {
                all.remove(worker);
            }
            threads.failed(failure);
            return false;
        }
    }

    private synchronized int nextStripe() {
        return everAdded++;
    }

    synchronized void remove(Worker worker) {
        if (all.remove(worker)) {
            startedByFormerWorkers += tasksStarted(worker.steps());
        }
    }

    boolean spinForTask() {
        return spinner.spinUntil(hasTask, 0);
    }

    Iterable<Worker> all() {
        return all;
    }

    synchronized Snapshot snapshot() {
        List<Worker> busy = new ArrayList<>();
        long started = startedByFormerWorkers;
        for (Worker worker : all) {
            long steps = worker.steps();
            started += tasksStarted(steps);
            if (Worker.isBusy(steps)) {
                busy.add(worker);
            }
        }
        return new Snapshot(started, busy);
    }

    void interruptAllBut(@Nullable Worker spared) {
        for (Worker worker : all) {
            if (worker != spared) {
                worker.interrupt();
            }
        }
    }

    /** Tells whether the queue cannot move, because the pool has all its workers and every one is blocked. */
    boolean areAllBlocked() {
        int blocked = 0;
        for (Worker worker : all) {
            if (!worker.isStandIn) {
                if (worker.currentWait() == null) {
                    return false;
                }
                blocked++;
            }
        }
        return blocked >= mostWorkers();
    }

    /** Adds the busy threads to the graph if all of them are blocked, and no other can start a task. */
    boolean addIfAllBlocked(WaitGraph graph) {
        List<Worker> blocked = new ArrayList<>();
        int standIns = 0;
        for (Worker worker : all) {
            if (Worker.isBusy(worker.steps()) || worker.standsInFor != null) {
                if (worker.currentWait() == null) {
                    return false;
                }
                blocked.add(worker);
                standIns += worker.isStandIn ? 1 : 0;
            }
        }
        // Stand-ins and jobs behind a key have permits too, so they can fill a pool in which a worker is free.
        boolean nothingCanStart = blocked.size() - standIns >= mostWorkers()
                || (!blocked.isEmpty() && engine.gauges.holdsOnly(busy -> busy.size() <= blocked.size()));
        if (nothingCanStart) {
            blocked.forEach(graph::add);
        }
        return nothingCanStart;
    }

    /** After a shrink there may be more alive than the capacity. */
    private int mostWorkers() {
        return Math.max(engine.sizes().capacity(), idle.alive());
    }

    private static long tasksStarted(long steps) {
        return (steps + 1) / 2;
    }
}
