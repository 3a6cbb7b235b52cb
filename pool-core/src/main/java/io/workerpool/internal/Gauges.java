package io.workerpool.internal;

import static java.util.stream.Collectors.joining;

import io.workerpool.PoolStats;
import io.workerpool.internal.admission.Admission;
import io.workerpool.internal.admission.Room;
import io.workerpool.internal.admission.WaitingLine;
import io.workerpool.internal.ordering.Backlog;
import io.workerpool.internal.support.Ending;
import io.workerpool.internal.support.Sizes;
import io.workerpool.internal.support.Stacks;
import io.workerpool.internal.support.Tally;
import io.workerpool.internal.workers.Desk;
import io.workerpool.internal.workers.Roster;
import io.workerpool.internal.workers.Rounds;
import java.util.List;
import java.util.function.Predicate;

/**
 * Works out what a pool is doing from counts that its parts keep anyway. The counts move while they are read, so each
 * method reads them in the order that makes its error harmless.
 */
final class Gauges implements Admission.Status {

    private static final int WORKERS_DESCRIBED = 8;
    private static final int FRAMES_DESCRIBED = 12;

    private final String name;
    private final Room room;
    private final Tally tally;
    private final WaitingLine line;
    private final Backlog backlog;
    private final Roster roster;
    private final Rounds rounds;

    Gauges(String name, Room room, Tally tally, WaitingLine line, Backlog backlog, Roster roster, Rounds rounds) {
        this.name = name;
        this.room = room;
        this.tally = tally;
        this.line = line;
        this.backlog = backlog;
        this.roster = roster;
        this.rounds = rounds;
    }

    /** Reads the arrivals first, so that it never shows more than the queue held. */
    int queueDepth() {
        return depth(room.everTaken(), roster.census());
    }

    /** Tasks that are held back take no place, unless some task is ready: the counts do not tell the two apart. */
    int freePlaces() {
        Roster.Census census = roster.census();
        int ready = backlog.lanes.hasEntries() ? depth(room.everTaken(), census) : 0;
        long starts = Math.min(room.sizes().capacity() - census.busy().size(), backlog.startsAllowed());
        return (int) Math.max(0, Math.min(starts - ready, room.free()));
    }

    /**
     * Tells whether, at one moment, the busy desks passed the test and no task waited, but for those behind the keys
     * that the busy ones have. Reads the arrivals last.
     */
    boolean holdsOnly(Predicate<List<Desk>> busy) {
        Roster.Census census = roster.census();
        return busy.test(census.busy())
                && leftQueue(census) + (census.busy().isEmpty() ? 0 : backlog.keys.held()) == room.everTaken();
    }

    PoolStats stats(int runningWorkers, long rejected, long gaveWay) {
        long taken = room.everTaken();
        Roster.Census census = roster.census();
        long succeeded = tally.count(Ending.SUCCEEDED);
        long failed = tally.count(Ending.FAILED);
        long timedOut = tally.count(Ending.TIMED_OUT_RUNNING) + tally.count(Ending.TIMED_OUT_WAITING);
        long cancelled = tally.count(Ending.CANCELLED_RUNNING) + tally.count(Ending.CANCELLED_WAITING);
        long refused = tally.count(Ending.REFUSED);
        Sizes sizes = room.sizes();
        return new PoolStats(
                sizes.capacity(),
                sizes.queueCapacity(),
                runningWorkers,
                census.busy().size(),
                depth(taken, census),
                line.size(),
                rounds.stuckTasks(),
                // Read again, so that it is never less than what has ended.
                room.everTaken() - refused,
                succeeded,
                failed,
                timedOut,
                cancelled,
                rejected,
                backlog.delays.everAdded(),
                gaveWay);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String describeCounts() {
        long taken = room.everTaken();
        Roster.Census census = roster.census();
        Sizes sizes = room.sizes();
        return census.busy().size() + " of " + sizes.capacity() + " running, " + depth(taken, census) + " of "
                + sizes.queueCapacity() + " queued, " + line.size() + " waiting"
                + (backlog.brake.isPaused() ? ", paused" : "");
    }

    @Override
    public String describeWorkers() {
        List<Desk> busy = roster.census().busy();
        int others = busy.size() - WORKERS_DESCRIBED;
        return busy.stream()
                .limit(WORKERS_DESCRIBED)
                .map(desk -> Stacks.describe(desk.runner().thread(), FRAMES_DESCRIBED))
                .collect(joining("", "", others > 0 ? "\n  and " + others + " more" : ""));
    }

    /** Tasks beyond the queue's size are on their way to waking workers, unless held back or beyond the bound. */
    private int depth(long taken, Roster.Census census) {
        Sizes sizes = room.sizes();
        long most = backlog.mayHoldBack()
                ? Long.MAX_VALUE
                : Math.max(sizes.queueCapacity(), taken - tally.total() - sizes.capacity());
        return (int) Math.max(0, Math.min(Math.min(taken - leftQueue(census), most), Integer.MAX_VALUE));
    }

    private long leftQueue(Roster.Census census) {
        return census.started()
                - backlog.delays.everAdded()
                + tally.count(Ending.TIMED_OUT_WAITING)
                + tally.count(Ending.CANCELLED_WAITING)
                + tally.count(Ending.REFUSED);
    }
}
