package io.workerpool.internal;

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

    private final @Nullable Worker caller = Worker.current();
    private final Deadline sinceStart = Deadline.after(Deadline.UNLIMITED);
    private final Drain drain;
    private final Watch watch;
    private final Map<Worker, Watch> exiting = new HashMap<>();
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

    /** The callbacks come second, since the pool holds a reservation until one of them has begun. */
    boolean isIdle(Engine engine) {
        if (!holdsOnly(engine, busy -> busy.stream().allMatch(this::isLeftOut))) {
            return false;
        }
        Engine callbacks = engine.callbacks.pool();
        return callbacks == null || isIdle(callbacks);
    }

    /** Tells whether a closed pool has terminated, or has come as near as it can while this thread waits. */
    boolean hasEnded(Engine engine) {
        return engine.lifecycle.isTerminatedForCaller()
                || holdsOnly(engine, busy -> !busy.isEmpty() && busy.stream().allMatch(this::isLeftOut));
    }

    private static boolean holdsOnly(Engine engine, Predicate<List<Worker>> busy) {
        return engine.permits.isUnreservedAnd(() -> engine.gauges.holdsOnly(busy));
    }

    boolean isLeftOut(Worker worker) {
        return WaitGraph.isHeldUpBy(worker, caller);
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
            for (Worker worker : engine.workers.snapshot().busy()) {
                Thread thread = worker.thread();
                if (thread != null && isInsideExit(thread)) {
                    worker.isExitingJvm = true;
                    exiting.computeIfAbsent(worker, first -> new Watch(first, drain));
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
        return engines.stream()
                .mapToLong(engine -> engine.permits.everAcquired())
                .sum();
    }

    /** The wait as the deadlock detector sees it: any queued task of a busy pool is one that it waits for. */
    private static final class Drain implements Wait {

        final List<Engine> engines;

        /** Volatile: pairs with the deadlock detector on other threads. */
        volatile List<Engine> busy = List.of();

        Drain(List<Engine> engines) {
            this.engines = engines;
        }

        @Override
        public boolean isOver() {
            return busy.isEmpty();
        }

        @Override
        public boolean addCauses(WaitGraph graph) {
            for (Engine engine : busy) {
                Object entry = engine.queue.find(queued -> !(queued instanceof Job job) || job.isQueued());
                if (entry != null) {
                    graph.addQueued(entry, engine);
                }
                graph.add(engine);
            }
            return true;
        }

        @Override
        public boolean awaitsAllOf(Engine pool) {
            return engines.contains(pool);
        }
    }
}
