package io.workerpool.internal;

import static java.util.stream.Collectors.joining;

import io.workerpool.PoolStats;
import io.workerpool.internal.admission.Admission;
import io.workerpool.internal.admission.Room;
import io.workerpool.internal.admission.WaitingLine;
import io.workerpool.internal.ordering.Backlog;
import io.workerpool.internal.support.Ending;
import io.workerpool.internal.support.Tally;
import io.workerpool.internal.workers.Desk;
import io.workerpool.internal.workers.Roster;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * Works out what a pool is doing from counts that its parts keep anyway. The counts move while they are read, so each
 * method reads them in the order that makes its error harmless.
 */
final class Gauges implements Admission.Status {

    private static final int WORKERS_DESCRIBED = 8;
    private static final int FRAMES_DESCRIBED = 12;

    private final Settings settings;
    private final Room room;
    private final Tally tally;
    private final WaitingLine line;
    private final Backlog backlog;
    private final Roster roster;

    Gauges(Settings settings, Room room, Tally tally, WaitingLine line, Backlog backlog, Roster roster) {
        this.settings = settings;
        this.room = room;
        this.tally = tally;
        this.line = line;
        this.backlog = backlog;
        this.roster = roster;
    }

    /** Reads the arrivals first, so that it never shows more than the queue held. */
    int queueDepth() {
        return depth(room.everTaken(), roster.census());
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
        return new PoolStats(
                settings.capacity(),
                settings.queueCapacity(),
                runningWorkers,
                census.busy().size(),
                depth(taken, census),
                line.size(),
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
        return settings.name();
    }

    @Override
    public String describeCounts() {
        long taken = room.everTaken();
        Roster.Census census = roster.census();
        return census.busy().size() + " of " + settings.capacity() + " running, " + depth(taken, census) + " of "
                + settings.queueCapacity() + " queued, " + line.size() + " waiting";
    }

    @Override
    public String describeWorkers() {
        List<Desk> busy = roster.census().busy();
        int others = busy.size() - WORKERS_DESCRIBED;
        return busy.stream()
                .limit(WORKERS_DESCRIBED)
                .map(desk -> describe(desk.runner().thread()))
                .collect(joining("", "", others > 0 ? "\n  and " + others + " more" : ""));
    }

    private static String describe(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                .limit(FRAMES_DESCRIBED)
                .map(frame -> "\n    at " + frame)
                .collect(joining("", "\n  " + thread.getName() + " is " + thread.getState(), ""));
    }

    /** Tasks beyond the queue's size are on their way to workers that are waking, unless they are held back or the pool has given way. */
    private int depth(long taken, Roster.Census census) {
        long most = backlog.mayHoldBack()
                ? Long.MAX_VALUE
                : Math.max(settings.queueCapacity(), taken - tally.total() - settings.capacity());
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
