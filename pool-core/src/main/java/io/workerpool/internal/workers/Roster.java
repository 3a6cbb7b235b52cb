package io.workerpool.internal.workers;

import io.workerpool.internal.outcome.Outcomes;
import io.workerpool.internal.support.Peak;
import io.workerpool.internal.waiting.Runner;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;

/** The desks of a pool's threads. Threads sign themselves in and out, so reading it never slows a submitter. */
public final class Roster {

    /** How many tasks have ever started, and who is busy now. */
    public record Census(long started, List<Desk> busy) {}

    private final Outcomes outcomes;
    private final ReentrantLock lock = new ReentrantLock();
    private final Peak peak = new Peak();
    private Set<Desk> desks = new LinkedHashSet<>();
    private long startedAtFormerDesks;
    private int nextStripe;

    public Roster(Outcomes outcomes) {
        this.outcomes = outcomes;
    }

    public Census census() {
        List<Desk> busy = new ArrayList<>();
        lock.lock();
        try {
            long started = startedAtFormerDesks;
            for (Desk desk : desks) {
                long steps = desk.steps();
                started += Desk.tasksStarted(steps);
                if (Desk.isBusy(steps)) {
                    busy.add(desk);
                }
            }
            return new Census(started, busy);
        } finally {
            lock.unlock();
        }
    }

    public List<Desk> desks() {
        lock.lock();
        try {
            return List.copyOf(desks);
        } finally {
            lock.unlock();
        }
    }

    Desk signIn(Runner runner) {
        lock.lock();
        try {
            Desk desk = new Desk(runner, outcomes, nextStripe++);
            desks.add(desk);
            return desk;
        } finally {
            lock.unlock();
        }
    }

    void signOut(Desk desk) {
        desk.rest();
        lock.lock();
        try {
            desks.remove(desk);
            if (peak.isFarAbove(desks.size())) {
                desks = new LinkedHashSet<>(desks);
            }
            startedAtFormerDesks += Desk.tasksStarted(desk.steps());
        } finally {
            lock.unlock();
        }
    }
}
