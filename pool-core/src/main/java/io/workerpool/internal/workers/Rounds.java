package io.workerpool.internal.workers;

import static java.util.Comparator.comparing;

import io.workerpool.RunningTask;
import io.workerpool.internal.outcome.Entries;
import io.workerpool.internal.support.Deadline;
import io.workerpool.internal.support.Log;
import io.workerpool.internal.support.Stacks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;

/** Learns how long tasks run, and which are stuck, by going round the desks. So no task has to read a clock. */
public final class Rounds {

    private static final int FRAMES_LOGGED = 100;

    /** A desk is on the same attempt for as long as its steps stay the same. */
    private record Sighting(long steps, long since) {}

    private final String poolName;
    private final long stuckAfter;
    private final Roster roster;

    private final ReentrantLock lock = new ReentrantLock();
    private Map<Desk, Sighting> sightings = Map.of();

    /** Replaced whole, by the keep-alive thread. Volatile: pairs with the reads by gauges. */
    private volatile Map<Desk, Sighting> stuck = Map.of();

    /** {@code stuckAfter} is in nanoseconds, and zero means never. */
    public Rounds(String poolName, long stuckAfter, Roster roster) {
        this.poolName = poolName;
        this.stuckAfter = stuckAfter;
        this.roster = roster;
    }

    /** Goes round once, and logs each task that has become stuck. Only one thread at a time calls it. */
    public void lookForStuckTasks() {
        Map<Desk, Sighting> seen = goRound();
        Map<Desk, Sighting> overdue = new HashMap<>();
        long now = System.nanoTime();
        seen.forEach((desk, sighting) -> {
            if (stuckAfter > 0 && now - sighting.since >= stuckAfter) {
                overdue.put(desk, sighting);
                if (!sighting.equals(stuck.get(desk))) {
                    log(desk, sighting);
                }
            }
        });
        stuck = overdue;
    }

    public List<RunningTask> runningTasks() {
        Map<Desk, Sighting> seen = goRound();
        long now = System.nanoTime();
        List<RunningTask> tasks = new ArrayList<>(seen.size());
        seen.forEach((desk, sighting) -> {
            String name = nameAt(desk);
            if (desk.steps() == sighting.steps) {
                Duration age = Duration.ofNanos(now - sighting.since);
                tasks.add(new RunningTask(desk.runner().thread(), name, age, sighting.equals(stuck.get(desk))));
            }
        });
        tasks.sort(comparing(RunningTask::runningFor).reversed());
        return tasks;
    }

    public int stuckTasks() {
        return (int) stuck.entrySet().stream()
                .filter(entry -> entry.getKey().steps() == entry.getValue().steps)
                .count();
    }

    private Map<Desk, Sighting> goRound() {
        lock.lock();
        try {
            Map<Desk, Sighting> seen = new HashMap<>();
            for (Desk desk : roster.desks()) {
                long steps = desk.steps();
                if (Desk.isBusy(steps)) {
                    Sighting earlier = sightings.get(desk);
                    seen.put(
                            desk,
                            earlier != null && earlier.steps == steps
                                    ? earlier
                                    : new Sighting(steps, System.nanoTime()));
                }
            }
            sightings = seen;
            return seen;
        } finally {
            lock.unlock();
        }
    }

    private void log(Desk desk, Sighting sighting) {
        String name = nameAt(desk);
        String stack = Stacks.describe(desk.runner().thread(), FRAMES_LOGGED);
        // If it has just ended, the stack is another task's.
        if (desk.steps() == sighting.steps) {
            Log.warning("A task of pool '" + poolName + "' is stuck: " + (name.isEmpty() ? "it" : name)
                    + " has run for more than " + Deadline.describe(stuckAfter) + "." + stack);
        }
    }

    private static String nameAt(Desk desk) {
        Object entry = desk.current();
        return entry == null ? "" : Entries.nameOf(entry);
    }
}
