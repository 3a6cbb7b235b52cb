package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** The close of one pool, as it moves from its grace to the interrupt to giving up. */
final class Shutdown {

    /** How long interrupted tasks get to clean up. */
    private static final long CLEAN_UP_NANOS = SECONDS.toNanos(1);

    private final Engine engine;
    private Deadline deadline;
    private boolean cutOff;
    private boolean finishedInTime = true;
    private String whatWasCutOff = "";

    private Shutdown(Engine engine, Deadline deadline) {
        this.engine = engine;
        this.deadline = deadline;
    }

    static void withoutLimit(Engine engine) {
        engine.shutDown();
        List<Engine> engines = List.of(engine);
        Shutdown shutdown = new Shutdown(engine, Deadline.after(Deadline.UNLIMITED));
        boolean interrupted = false;
        try (IdleWait wait = new IdleWait(engines)) {
            while (!(wait.allIdle(engines) && wait.hasEnded(engine))) {
                if (wait.pause(Deadline.UNLIMITED) && !interrupted) {
                    interrupted = true;
                    shutdown.cutOff(wait);
                    shutdown.log("");
                }
            }
        }
        restoreInterrupt(interrupted);
    }

    /** Returns true if no task was cut off. */
    static boolean together(Map<Engine, Duration> graces) {
        List<Shutdown> all = new ArrayList<>();
        graces.forEach((engine, grace) -> all.add(new Shutdown(engine, Deadline.after(grace))));
        graces.keySet().forEach(Engine::drain);
        List<Shutdown> open = new ArrayList<>(all);
        boolean interrupted = false;
        try (IdleWait wait = new IdleWait(List.copyOf(graces.keySet()))) {
            while (!open.isEmpty()) {
                List<Engine> engines =
                        open.stream().map(shutdown -> shutdown.engine).toList();
                if (wait.allIdle(engines)) {
                    engines.forEach(Engine::shutDown);
                    open.removeIf(shutdown -> wait.hasEnded(shutdown.engine) && shutdown.finish(wait));
                }
                boolean hurry = interrupted;
                open.removeIf(shutdown -> shutdown.advance(wait, hurry));
                if (!open.isEmpty()) {
                    interrupted |= wait.pause(Deadline.UNLIMITED);
                }
            }
        }
        restoreInterrupt(interrupted);
        return all.stream().allMatch(shutdown -> shutdown.finishedInTime);
    }

    /** Takes the next step if it is due. Returns true when the close is over. */
    private boolean advance(IdleWait wait, boolean hurry) {
        if (cutOff) {
            return (deadline.hasPassed() || wait.hasEnded(engine)) && finish(wait);
        }
        if (hurry || deadline.hasPassed()) {
            cutOff(wait);
            deadline = Deadline.after(CLEAN_UP_NANOS);
        }
        return false;
    }

    private void cutOff(IdleWait wait) {
        cutOff = true;
        // Close the gate first, so that what is counted here is all there is.
        engine.shutDown();
        boolean idle = wait.isIdle(engine);
        int running = stillRunning(wait).size();
        List<Runnable> waiting = engine.stop(Worker.current());
        for (Runnable task : waiting) {
            // Nobody gets these back, so a FutureTask that was given to execute() would never complete.
            if (task instanceof Future<?> future) {
                future.cancel(false);
            }
        }
        if (!idle) {
            finishedInTime = false;
            whatWasCutOff = "Pool '" + engine.name + "' was cut off after " + Deadline.describe(deadline.elapsed())
                    + ": interrupted " + running + " running and cancelled " + waiting.size() + " waiting tasks.";
        }
    }

    private boolean finish(IdleWait wait) {
        List<Worker> left = stillRunning(wait);
        log(left.isEmpty() ? "" : " Still running: " + left.size() + "." + engine.gauges.describeWorkers());
        if (!left.isEmpty()) {
            left.stream()
                    .flatMap(worker -> Stream.ofNullable(worker.currentJob()))
                    .forEach(job -> job.cancelAndComplete(true));
            engine.monitor.abandon();
        }
        return true;
    }

    private void log(String details) {
        if (!finishedInTime) {
            Log.warning(whatWasCutOff + details);
        }
    }

    private List<Worker> stillRunning(IdleWait wait) {
        return engine.workers.snapshot().busy().stream()
                .filter(worker -> !wait.isLeftOut(worker))
                .toList();
    }

    private static void restoreInterrupt(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
