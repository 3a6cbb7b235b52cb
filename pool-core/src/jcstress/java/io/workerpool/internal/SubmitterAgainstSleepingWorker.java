package io.workerpool.internal;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.Z_Result;

/** No lost wake-up: as {@link SubmitterAgainstParking}, but the worker really sleeps, and must be unparked. */
@JCStressTest
@Outcome(id = "false", expect = ACCEPTABLE, desc = "The worker is up in time")
@Outcome(id = "true", expect = FORBIDDEN, desc = "The worker sleeps beside a task")
@State
public class SubmitterAgainstSleepingWorker {

    private final Sleep sleep = new Sleep();
    private final SegmentedQueue queue = new SegmentedQueue(2, new JobQueue.Gate());
    private final IdleWorkers idle =
            new IdleWorkers(1, 0, sleep.limit, new JobQueue.Gate(), queue::hasEntries, () -> true);
    private final IdleWorkers.Sleeper sleeper = new IdleWorkers.Sleeper();
    private volatile boolean parking;

    public SubmitterAgainstSleepingWorker() {
        idle.reserve();
    }

    @Actor
    public void worker() {
        long began = System.nanoTime();
        parking = true;
        idle.park(sleeper, 0);
        sleep.sleeperIsDone(began);
    }

    @Actor
    public void submitter() {
        Spin.until(() -> parking);
        queue.offer("task", null);
        idle.signal();
        sleep.wakerIsDone();
    }

    @Arbiter
    public void observe(Z_Result result) {
        result.r1 = sleep.overslept();
    }
}
