package io.workerpool.internal;

import static io.workerpool.internal.SharedTimer.TIMER;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.workerpool.internal.admission.Admission;
import io.workerpool.internal.admission.Room;
import io.workerpool.internal.admission.WaitingLine;
import io.workerpool.internal.lifecycle.KeepAlive;
import io.workerpool.internal.lifecycle.Lifecycle;
import io.workerpool.internal.lifecycle.Lifecycle.State;
import io.workerpool.internal.ordering.Backlog;
import io.workerpool.internal.ordering.Key;
import io.workerpool.internal.ordering.RateLimit;
import io.workerpool.internal.outcome.Outcomes;
import io.workerpool.internal.outcome.Policy;
import io.workerpool.internal.support.Deadline;
import io.workerpool.internal.support.Ending;
import io.workerpool.internal.support.Sizes;
import io.workerpool.internal.support.Tally;
import io.workerpool.internal.waiting.Places;
import io.workerpool.internal.waiting.Runner;
import io.workerpool.internal.waiting.Spare;
import io.workerpool.internal.workers.Desk;
import io.workerpool.internal.workers.Roster;
import io.workerpool.internal.workers.Rounds;
import io.workerpool.internal.workers.Standby;
import io.workerpool.internal.workers.WorkerThreads;
import io.workerpool.internal.workers.Workers;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One pool's parts, wired together, and the steps that involve several of them. */
final class Engine implements Places.Host, KeepAlive.Client {

    final Settings settings;
    final Interceptors interceptors = new Interceptors();
    final Places places = new Places(this);
    final Lifecycle lifecycle;
    final Admission admission;
    final Backlog backlog;
    final Outcomes outcomes;
    final Roster roster;
    final Workers workers;
    final Rounds rounds;
    final Gauges gauges;
    final Controls controls;
    final Room room;

    private final KeepAlive keepAlive = new KeepAlive(this);
    private final WorkerThreads threads;

    /** Volatile: pairs with hasWork() on the keep-alive thread. */
    private volatile boolean abandoned;

    Engine(Settings settings) {
        this.settings = settings;
        lifecycle = new Lifecycle(settings.name(), this::hasNothingLeft);
        Tally tally = new Tally();
        room = new Room(settings.firstSizes(), tally);
        WaitingLine line = new WaitingLine(room, tally, places);
        Settings.Rate rate = settings.rate();
        RateLimit rateLimit =
                rate == null ? null : new RateLimit(rate.starts(), nanos(rate.period()), TIMER, this::signal);
        backlog = new Backlog(rateLimit, TIMER, this::signal);
        outcomes = new Outcomes(settings.name(), settings.onFailure(), tally, line, backlog, TIMER, places, lifecycle);
        roster = new Roster(outcomes);
        threads = new WorkerThreads(settings.name(), settings.threads(), settings.threadFactory());
        Workers.Limits limits =
                new Workers.Limits(settings.firstSizes(), settings.minWorkers(), nanos(settings.idleTimeout()));
        workers = new Workers(limits, backlog, roster, threads, places, lifecycle, new Standby(room::everTaken, tally));
        rounds = new Rounds(settings.name(), nanos(settings.stuckAfter()), roster);
        gauges = new Gauges(settings.name(), room, tally, line, backlog, roster, rounds);
        admission = new Admission(room, line, nanos(settings.submitTimeout()), interceptors::callerMayWait, gauges);
        controls = new Controls(settings, admission, backlog.brake, workers);
    }

    Sizes sizes() {
        return room.sizes();
    }

    /** Queues an entry that has been admitted, or gives its room back and refuses it. */
    void enqueue(Object entry, Policy policy, @Nullable Key key) {
        boolean queued;
        try {
            keepAlive.hold();
            queued = outcomes.enterBacklog(entry, policy, key);
        } catch (Throwable failure) {
            outcomes.freeUnstarted(Ending.REFUSED);
            throw admission.refuse("could not take a task", failure);
        }
        if (!queued) {
            outcomes.freeUnstarted(Ending.REFUSED);
            throw admission.refuseAsClosed();
        }
        // A task with a key, a deadline or a retry stays accepted, and waits for the next try.
        if (!workers.signal() && key == null && !policy.needsTracking()) {
            refuseIfNobodyWillRun(entry);
        }
    }

    private void refuseIfNobodyWillRun(Object entry) {
        if (workers.alive() == 0 && backlog.lanes.find(queued -> queued == entry, true) != null) {
            outcomes.freeUnstarted(Ending.REFUSED);
            throw admission.refuse("cannot start a worker", Objects.requireNonNull(threads.lastFailure()));
        }
        lifecycle.tryTerminate();
    }

    /** Accepts only follow-ups from now on. */
    void drain() {
        admission.close(true);
        controls.resumeForGood();
        lifecycle.advanceTo(State.DRAINING);
    }

    void shutDown() {
        admission.close(false);
        controls.resumeForGood();
        workers.close();
        lifecycle.advanceTo(State.SHUT_DOWN);
    }

    /** Interrupts every runner but {@code spared}, and cancels and returns the tasks that wait. */
    List<Runnable> stop(@Nullable Runner spared) {
        admission.close(false);
        lifecycle.advanceTo(State.STOPPED);
        // A submitter that has room but has not queued its task yet is now refused, instead of stranded.
        List<Object> entries = backlog.seal();
        controls.resumeForGood();
        workers.close();
        for (Desk desk : roster.desks()) {
            if (desk.runner() != spared) {
                desk.runner().thread().interrupt();
            }
        }
        // Last, because cancelling runs callbacks, which may be slow.
        return outcomes.handBack(entries);
    }

    /** Lets the JVM exit under tasks that ignored their interrupt. */
    void abandon() {
        abandoned = true;
    }

    @Override
    public String name() {
        return settings.name();
    }

    @Override
    public int capacity() {
        return sizes().capacity();
    }

    @Override
    public int workers() {
        return workers.alive();
    }

    @Override
    public boolean isPaused() {
        return backlog.brake.isPaused();
    }

    @Override
    public boolean usesKeys() {
        return backlog.keys.areInUse();
    }

    @Override
    public boolean holdsOnly(int runners) {
        return gauges.holdsOnly(busy -> busy.size() <= runners);
    }

    @Override
    public boolean start(Spare spare) {
        return workers.startSpare(spare);
    }

    @Override
    public long tasksEverAccepted() {
        return room.everTaken();
    }

    @Override
    public boolean hasWork() {
        return !abandoned && !(room.isEmpty() && gauges.holdsOnly(List::isEmpty));
    }

    @Override
    public void tend() {
        workers.signal();
        lifecycle.tryTerminate();
        rounds.lookForStuckTasks();
        backlog.trim();
    }

    private void signal() {
        workers.signal();
    }

    private boolean hasNothingLeft() {
        return room.isUnreservedAnd(() -> room.isEmpty() && workers.haveAllLeft());
    }

    private static long nanos(@Nullable Duration limit) {
        return limit == null ? Deadline.UNLIMITED : NANOSECONDS.convert(limit);
    }
}
