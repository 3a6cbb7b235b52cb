package io.workerpool.internal;

import static java.util.Comparator.comparing;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.workerpool.RunningTask;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Learns how long tasks run, and which are stuck, by looking at the workers now and then. So no task reads a clock. */
final class RunningTasks {

    private static final int FRAMES_LOGGED = 100;
    private static final long LONG_STALL = SECONDS.toNanos(10);

    /** A worker is on the same attempt for as long as its steps stay the same. */
    private static final class Sighting {

        final long steps;
        final long since = System.nanoTime();

        /** Only the monitor uses it. */
        boolean overdue;

        /** Set once it has been logged. Volatile: pairs with the reads by gauges. */
        volatile boolean stuck;

        Sighting(long steps) {
            this.steps = steps;
        }
    }

    private final Engine engine;

    /** In nanoseconds. Zero means never. */
    private final long stuckAfter;

    /** Guarded by this. */
    private Map<Worker, Sighting> sightings = Map.of();

    // Only the monitor uses these.
    private Map<Worker, Sighting> stalled = Map.of();
    private long stalledSince;
    private boolean stallLogged;

    RunningTasks(Engine engine) {
        this.engine = engine;
        this.stuckAfter = NANOSECONDS.convert(engine.settings.stuckAfter());
    }

    /** Called by the monitor. Logging calls users' code, so it is left to the callbacks' threads. */
    void lookForStuckTasks() {
        Map<Worker, Sighting> seen = look();
        long now = System.nanoTime();
        seen.forEach((worker, sighting) -> {
            if (stuckAfter > 0 && now - sighting.since >= stuckAfter && !sighting.overdue) {
                engine.callbacks.execute(() -> logStuck(worker, sighting));
                sighting.overdue = true;
            }
        });
        lookForStall(seen, now);
    }

    /** A latch cannot be told from a wait for something else, so the pool can only say what it looks like. */
    private void lookForStall(Map<Worker, Sighting> seen, long now) {
        boolean allBlocked = seen.size() >= engine.sizes().capacity()
                && !engine.queue.gate.paused
                && seen.keySet().stream().allMatch(RunningTasks::isOnLatchOrFuture);
        if (!allBlocked || !seen.equals(stalled)) {
            stalled = allBlocked ? seen : Map.of();
            stalledSince = now;
            stallLogged = false;
        } else if (!stallLogged && now - stalledSince >= LONG_STALL) {
            stallLogged = true;
            engine.callbacks.execute(() -> logStall(seen.keySet()));
        }
    }

    private static boolean isOnLatchOrFuture(Worker worker) {
        Thread thread = worker.thread();
        Object blocker = thread == null ? null : LockSupport.getBlocker(thread);
        return (blocker != null && blocker.getClass().getNestHost() == CountDownLatch.class)
                || worker.currentWait() != null;
    }

    private void logStall(Set<Worker> workers) {
        Set<@Nullable Object> children = Collections.newSetFromMap(new IdentityHashMap<>());
        workers.forEach(worker -> children.add(worker.lastChild));
        if (engine.queue.find(children::contains) != null) {
            Log.warning("Pool '" + engine.name + "' may be deadlocked: every worker has waited "
                    + Deadline.describe(LONG_STALL)
                    + " on a latch or a future, while tasks that they submitted are queued ("
                    + engine.gauges.describeCounts()
                    + "). Let them wait for the futures of those tasks instead." + engine.gauges.describeWorkers());
        }
    }

    List<RunningTask> list() {
        Map<Worker, Sighting> seen = look();
        long now = System.nanoTime();
        List<RunningTask> tasks = new ArrayList<>(seen.size());
        seen.forEach((worker, sighting) -> {
            String name = nameAt(worker);
            Thread thread = worker.thread();
            if (thread != null && worker.steps() == sighting.steps) {
                Duration age = Duration.ofNanos(now - sighting.since);
                tasks.add(new RunningTask(thread, name, age, sighting.stuck));
            }
        });
        tasks.sort(comparing(RunningTask::runningFor).reversed());
        return tasks;
    }

    synchronized int countStuck() {
        return (int) sightings.entrySet().stream()
                .filter(seen -> seen.getValue().stuck && seen.getKey().steps() == seen.getValue().steps)
                .count();
    }

    private synchronized Map<Worker, Sighting> look() {
        Map<Worker, Sighting> seen = new HashMap<>();
        for (Worker worker : engine.workers.all()) {
            long steps = worker.steps();
            if (Worker.isBusy(steps)) {
                Sighting earlier = sightings.get(worker);
                seen.put(worker, earlier != null && earlier.steps == steps ? earlier : new Sighting(steps));
            }
        }
        sightings = seen;
        return seen;
    }

    private void logStuck(Worker worker, Sighting sighting) {
        String name = nameAt(worker);
        Thread thread = worker.thread();
        String stack = thread == null ? "" : Log.stackOf(thread, FRAMES_LOGGED);
        // If it has just ended, the stack is another task's.
        if (worker.steps() == sighting.steps) {
            Log.warning("A task of pool '" + engine.name + "' is stuck: " + (name.isEmpty() ? "it" : name)
                    + " has run for more than " + Deadline.describe(stuckAfter) + "." + stack);
        }
        sighting.stuck = true;
    }

    private static String nameAt(Worker worker) {
        Job job = worker.currentJob();
        Object task = job == null ? null : job.task;
        return task == null ? "" : Tasks.nameOf(task);
    }
}
