package io.workerpool.internal;

import static io.workerpool.internal.IdleWorkers.SPINNING;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** No lost wake-up: a task arrives as the only worker stops spinning. It retires unless woken, so nobody blocks. */
@JCStressTest
@Outcome(id = "true, false", expect = ACCEPTABLE, desc = "The worker is woken")
@Outcome(id = "false, true", expect = ACCEPTABLE, desc = "The worker retires, and another starts")
@Outcome(id = "false, false", expect = FORBIDDEN, desc = "The task is stranded")
@Outcome(id = "true, true", expect = FORBIDDEN, desc = "More workers than the capacity")
@State
public class SubmitterAgainstParking {

    private final SegmentedQueue queue = new SegmentedQueue(2, new JobQueue.Gate());
    private final IdleWorkers idle =
            new IdleWorkers(1, 0, 0, new JobQueue.Gate(), queue::hasEntries, this::startWorker);
    private final IdleWorkers.Sleeper sleeper = new IdleWorkers.Sleeper();
    private volatile boolean parking;
    private boolean started;

    public SubmitterAgainstParking() {
        idle.reserve();
        idle.startSpinning();
    }

    @Actor
    public void worker(ZZ_Result result) {
        parking = true;
        result.r1 = idle.park(sleeper, SPINNING);
    }

    @Actor
    public void submitter() {
        Spin.until(() -> parking);
        queue.offer("task", null);
        idle.signal();
    }

    @Arbiter
    public void observe(ZZ_Result result) {
        result.r2 = started;
    }

    private boolean startWorker() {
        started = true;
        return true;
    }
}
