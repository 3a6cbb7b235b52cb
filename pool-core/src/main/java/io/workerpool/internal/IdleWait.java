package io.workerpool.internal;

import io.workerpool.internal.support.Deadline;
import io.workerpool.internal.support.Jvm;
import io.workerpool.internal.waiting.Obstacle;
import io.workerpool.internal.waiting.Places;
import io.workerpool.internal.waiting.Runner;
import io.workerpool.internal.waiting.Wait;
import io.workerpool.internal.waiting.Watch;
import io.workerpool.internal.workers.Desk;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One thread's wait for pools to fall idle. It leaves out tasks that could never end first: the calling one, those that
 * wait for it, and those inside {@code System.exit}.
 *
 * <p>It looks instead of being told, so that tasks pay nothing for it. The pauses grow with the time waited.
 */
final class IdleWait implements AutoCloseable {

    private static final long SHORTEST_PAUSE = 20_000;
    private static final long LONGEST_PAUSE = 20_000_000;

    /** Stack traces are dear, so a wait looks for {@code System.exit} only this often. */
    private static final long EXIT_CHECK_INTERVAL = 100_000_000;

    private final @Nullable Runner caller = Runner.current();
    private final Deadline sinceStart = Deadline.after(Deadline.UNLIMITED);
    private final Drain drain;
    private final Watch watch;
    private final Map<Runner, Watch> exiting = new HashMap<>();
    private Deadline nextExitCheck = Deadline.after(EXIT_CHECK_INTERVAL);

    IdleWait(List<Engine> engines) {
        drain = new Drain(engines);
        watch = Watch.begin(drain);
    }

    /** Returns false if the pool is still busy at the deadline. */
    static boolean await(Engine engine, Deadline deadline) throws InterruptedException {
        List<Engine> engines = List.of(engine);
        try (IdleWait wait = new IdleWait(engines)) {
            while (!wait.allIdle(engines)) {
                if (deadline.hasPassed()) {
                    return false;
                }
                if (wait.pause(deadline.remaining())) {
                    throw new InterruptedException();
                }
            }
            return true;
        }
    }

    /** Tells whether these pools were all idle at one moment, though their tasks may hand work to each other. */
    boolean allIdle(List<Engine> engines) {
        long before = accepted(engines);
        drain.busy = engines.stream().filter(engine -> !isIdle(engine)).toList();
        return drain.busy.isEmpty() && accepted(engines) == before;
    }

    boolean isIdle(Engine engine) {
        return holdsOnly(engine, busy -> busy.stream().allMatch(this::isLeftOut))
                && engine.outcomes.expiring().stream().allMatch(runner -> runner.isHeldUpBy(caller));
    }

    /** Tells whether a closed pool has terminated, or has come as near as it can while this thread waits. */
    boolean hasEnded(Engine engine) {
        return engine.lifecycle.isTerminated()
                || holdsOnly(engine, busy -> !busy.isEmpty() && busy.stream().allMatch(this::isLeftOut));
    }

    private static boolean holdsOnly(Engine engine, Predicate<List<Desk>> busy) {
        return engine.room.isUnreservedAnd(() -> engine.gauges.holdsOnly(busy));
    }

    boolean isLeftOut(Desk desk) {
        return desk.runner().isHeldUpBy(caller);
    }

    /** Pauses for at most {@code nanos}. Returns true, and clears the flag, if the thread was interrupted. */
    boolean pause(long nanos) {
        if (nextExitCheck.hasPassed()) {
            nextExitCheck = Deadline.after(EXIT_CHECK_INTERVAL);
            noteExitingTasks();
        }
        watch.check();
        exiting.values().forEach(Watch::check);
        long pause = Math.min(SHORTEST_PAUSE + sinceStart.elapsed() / 16, LONGEST_PAUSE);
        LockSupport.parkNanos(this, Math.min(pause, nanos));
        return Thread.interrupted();
    }

    @Override
    public void close() {
        watch.close();
    }

    /** Such a task waits for the shutdown hooks, and one of them may be this wait. */
    private void noteExitingTasks() {
        if (!Jvm.isExiting()) {
            return;
        }
        for (Engine engine : drain.engines) {
            for (Desk desk : engine.roster.census().busy()) {
                if (isInsideExit(desk.runner().thread())) {
                    exiting.computeIfAbsent(desk.runner(), runner -> Watch.beginExit(runner, drain));
                }
            }
        }
    }

    private static boolean isInsideExit(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals(Runtime.class.getName())
                        && frame.getMethodName().equals("exit"));
    }

    private static long accepted(List<Engine> engines) {
        return engines.stream().mapToLong(Engine::tasksEverAccepted).sum();
    }

    /** The wait as the deadlock check sees it: any queued task of a busy pool is one that it waits for. */
    private static final class Drain implements Wait {

        final List<Engine> engines;

        /** Volatile: pairs with the deadlock check on other runners. */
        volatile List<Engine> busy = List.of();

        Drain(List<Engine> engines) {
            this.engines = engines;
        }

        @Override
        public @Nullable Obstacle obstacle() {
            Engine engine = next();
            return engine == null ? null : engine.places;
        }

        @Override
        public @Nullable Object queuedTask(Places places, boolean take) {
            return engines.stream()
                    .filter(engine -> engine.places == places)
                    .findAny()
                    .map(engine -> engine.backlog.lanes.find(entry -> true, take))
                    .orElse(null);
        }

        @Override
        public boolean awaitsAllOf(Places places) {
            return engines.stream().anyMatch(engine -> engine.places == places);
        }

        /** Prefers a pool that has no place left, as the others will finish by themselves. */
        private @Nullable Engine next() {
            List<Engine> candidates = busy;
            return candidates.stream()
                    .filter(engine -> engine.places.isStalled())
                    .findFirst()
                    .orElse(candidates.isEmpty() ? null : candidates.get(0));
        }
    }
}
