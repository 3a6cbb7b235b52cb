package io.workerpool.internal.waiting;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Finds runners that can never go on, and has their pools give way. */
final class Deadlocks {

    /*
     * A runner that is about to park says what it waits for. That makes a graph: a runner leads to the runner of the
     * task that it awaits, or to a pool where it needs room or a place, and a stalled pool leads to all its runners.
     * A runner is stuck when no path from it reaches anything that moves.
     *
     * Starting an awaited task is preferred to adding one beyond the bound, because it makes the backlog smaller.
     * Spares start in one pool at a time: the runners of that pool stay stuck meanwhile, so its capacity holds, unless
     * a timeout, an interrupt or a cancellation ends a wait while its spare still runs.
     *
     * Rings span pools, so there is one lock for all. Only runners that are about to park ever take it.
     */

    static final int DEEPEST_NESTING = 256;

    static final ReentrantLock LOCK = new ReentrantLock();

    private Deadlocks() {}

    /** Records what a runner waits for, or with null that it no longer does. */
    static void record(Runner runner, @Nullable Watch watch) {
        Places places = runner.places;
        LOCK.lock();
        try {
            runner.watch = watch;
            boolean changed = watch == null ? places.waiting.remove(runner) : places.waiting.add(runner);
            if (changed && runner.depth > 0) {
                places.waitingSpares += watch == null ? -1 : 1;
            }
            if (places.mostWaiting.isFarAbove(places.waiting.size())) {
                places.waiting = new LinkedHashSet<>(places.waiting);
            }
        } finally {
            LOCK.unlock();
        }
    }

    static void giveWayIfStuck(Runner runner) {
        LOCK.lock();
        try {
            List<Stuck> knot = knotAround(runner);
            if (!startAwaitedTasks(knot)) {
                knot.forEach(stuck -> stuck.watch.wait.allowBeyondBound());
            }
        } finally {
            LOCK.unlock();
        }
    }

    /** Gives a spare's place back. Its waiter may need another task at once. */
    static void end(Spare spare) {
        LOCK.lock();
        try {
            spare.places.spares--;
            spare.lender.standIn = null;
            giveWayIfStuck(spare.waiter);
        } finally {
            LOCK.unlock();
        }
    }

    /** Returns every runner that this one depends on, nearest first, or none if any of them can move. */
    private static List<Stuck> knotAround(Runner start) {
        List<Stuck> knot = new ArrayList<>();
        Set<Obstacle> seen = new HashSet<>();
        Deque<Obstacle> open = new ArrayDeque<>(List.of(start));
        for (Obstacle next = open.poll(); next != null; next = open.poll()) {
            if (!seen.add(next)) {
                continue;
            }
            if (next instanceof Places places) {
                if (!places.isStalled()) {
                    return List.of();
                }
                open.addAll(places.waiting);
            } else if (next instanceof Runner runner) {
                Watch watch = runner.watch;
                Obstacle obstacle = watch == null ? null : watch.wait.obstacle();
                if (watch == null || obstacle == null) {
                    return List.of();
                }
                knot.add(new Stuck(runner, watch, obstacle));
                open.add(obstacle);
            }
        }
        return knot;
    }

    /** Returns true if some wait will now end without more room. */
    private static boolean startAwaitedTasks(List<Stuck> knot) {
        Places chosen = null;
        int started = 0;
        for (Stuck stuck : knot) {
            if (!(stuck.obstacle instanceof Places places)
                    || (chosen != null && chosen != places)
                    || stuck.watch.wait.queuedTask(places, false) == null) {
                continue;
            }
            if (stuck.runner.depth >= DEEPEST_NESTING && !stuck.watch.wait.awaitsAllOf(places)) {
                stuck.watch.nestedTooDeep = true;
                return true;
            }
            chosen = places;
            if (!startSpare(stuck, places) || ++started >= places.host.capacity()) {
                break;
            }
        }
        return started > 0;
    }

    private static boolean startSpare(Stuck stuck, Places places) {
        Runner lender = lender(stuck.runner, places);
        if (lender == null) {
            return false;
        }
        Spare spare = new Spare(stuck.runner, lender, stuck.watch.wait);
        if (!places.host.start(spare)) {
            return false;
        }
        places.spares++;
        lender.standIn = spare;
        return true;
    }

    /** Picks whose place a spare takes: the waiter's, unless that is in another pool or lent already. */
    private static @Nullable Runner lender(Runner waiter, Places places) {
        if (waiter.places == places && waiter.standIn == null) {
            return waiter;
        }
        return places.waiting.stream()
                .filter(runner -> runner.standIn == null)
                .findFirst()
                .orElse(null);
    }

    private record Stuck(Runner runner, Watch watch, Obstacle obstacle) {}
}
