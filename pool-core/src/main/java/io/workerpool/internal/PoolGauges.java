package io.workerpool.internal;

import static java.util.stream.Collectors.joining;

import io.workerpool.PoolStats;
import io.workerpool.internal.OutcomeCounters.Outcome;
import io.workerpool.internal.Settings.Sizes;
import io.workerpool.internal.WorkerSet.Snapshot;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Works out what a pool is doing from counts that its parts keep anyway. The counts move while they are read, so each
 * method reads them in the order that makes its error harmless.
 */
final class PoolGauges {

    private static final int WORKERS_DESCRIBED = 8;
    private static final int FRAMES_DESCRIBED = 12;

    private final Engine engine;
    private final Permits permits;
    private final OutcomeCounters outcomes;

    PoolGauges(Engine engine) {
        this.engine = engine;
        this.permits = engine.permits;
        this.outcomes = permits.released;
    }

    /** Reads the arrivals first, so that it never shows more than the queue held. */
    int queueDepth() {
        return depth(permits.everAcquired(), engine.workers.snapshot());
    }

    /** Tasks that are held back need no worker, unless some task is ready: the counts do not tell the two apart. */
    int freePlaces() {
        Snapshot workers = engine.workers.snapshot();
        int ready = engine.queue.hasEntries() ? depth(permits.everAcquired(), workers) : 0;
        long starts = Math.min(engine.sizes().capacity() - workers.busy().size(), engine.queue.startsAllowed());
        return (int) Math.max(0, Math.min(starts - ready, permits.available()));
    }

    /**
     * Tells whether, at one moment, the busy workers passed the test and no task waited, but for those behind the keys
     * that the busy ones have. Reads the arrivals last.
     */
    boolean holdsOnly(Predicate<List<Worker>> busy) {
        Snapshot workers = engine.workers.snapshot();
        return busy.test(workers.busy())
                && leftQueue(workers) + (workers.busy().isEmpty() ? 0 : engine.keys.held()) == permits.everAcquired();
    }

    PoolStats stats() {
        long acquired = permits.everAcquired();
        Snapshot workers = engine.workers.snapshot();
        long succeeded = outcomes.count(Outcome.SUCCEEDED);
        long failed = outcomes.count(Outcome.FAILED);
        long timedOut = outcomes.count(Outcome.TIMED_OUT_RUNNING) + outcomes.count(Outcome.TIMED_OUT_WAITING);
        long cancelled = outcomes.count(Outcome.CANCELLED_RUNNING) + outcomes.count(Outcome.CANCELLED_WAITING);
        long notAccepted = outcomes.count(Outcome.NOT_ACCEPTED);
        Sizes sizes = engine.sizes();
        return new PoolStats(
                sizes.capacity(),
                sizes.queueCapacity(),
                engine.workers.idle.alive(),
                workers.busy().size(),
                depth(acquired, workers),
                engine.admission.waitingSubmitters(),
                engine.monitor.runningTasks.countStuck(),
                // Read again, so that it is never less than what has ended.
                permits.everAcquired() - notAccepted,
                succeeded,
                failed,
                timedOut,
                cancelled,
                engine.admission.rejected.sum(),
                engine.delayed.everAdded(),
                engine.gaveWay.sum());
    }

    String describeCounts() {
        PoolStats stats = stats();
        return stats.busyWorkers() + " of " + stats.capacity() + " running, " + stats.queueDepth() + " of "
                + stats.queueCapacity() + " queued, " + stats.waitingSubmitters() + " waiting"
                + (engine.queue.gate.paused ? ", paused" : "");
    }

    String describeWorkers() {
        List<Worker> busy = engine.workers.snapshot().busy();
        int others = busy.size() - WORKERS_DESCRIBED;
        return busy.stream()
                .limit(WORKERS_DESCRIBED)
                .flatMap(worker -> Stream.ofNullable(worker.thread()))
                .map(thread -> Log.stackOf(thread, FRAMES_DESCRIBED))
                .collect(joining("", "", others > 0 ? "\n  and " + others + " more" : ""));
    }

    /** Tasks beyond the queue's size are on their way to waking workers, unless held back or beyond the bound. */
    private int depth(long acquired, Snapshot workers) {
        Sizes sizes = engine.sizes();
        boolean mayHoldBack = engine.settings.rate() != null
                || engine.queue.gate.paused
                || engine.keys.areInUse()
                || !engine.delayed.isEmpty();
        long most = mayHoldBack
                ? Integer.MAX_VALUE
                : Math.max(sizes.queueCapacity(), acquired - outcomes.total() - sizes.capacity());
        return (int) Math.max(0, Math.min(Math.min(acquired - leftQueue(workers), most), Integer.MAX_VALUE));
    }

    private long leftQueue(Snapshot workers) {
        return workers.started()
                - engine.delayed.everAdded()
                + outcomes.count(Outcome.TIMED_OUT_WAITING)
                + outcomes.count(Outcome.CANCELLED_WAITING)
                + outcomes.count(Outcome.NOT_ACCEPTED);
    }
}
