package io.workerpool.internal;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLLL_Result;

/** {@code cancel(true)} meets a task as it starts, runs or ends. One side ends it, and the interrupt stays inside. */
@JCStressTest
@Outcome(id = "true, 0 runs, CANCELLED_WAITING, no stray interrupt", expect = ACCEPTABLE, desc = "Before the start")
@Outcome(id = "true, 1 runs, CANCELLED_RUNNING, no stray interrupt", expect = ACCEPTABLE, desc = "While it runs")
@Outcome(id = "false, 1 runs, SUCCEEDED, no stray interrupt", expect = ACCEPTABLE, desc = "Too late")
@Outcome(expect = FORBIDDEN, desc = "The future, the counts and the body disagree, or the next task is interrupted")
@State
public class CancelAgainstWorker {

    private final Parts parts = new Parts();
    private int runs;
    private final JobFuture<Integer> future = parts.enqueue(() -> ++runs);
    private volatile boolean workerReady;
    private volatile boolean cancellerReady;
    private volatile boolean cancellerDone;

    @Actor
    public void worker(LLLL_Result result) {
        workerReady = true;
        Spin.until(() -> cancellerReady);
        parts.runNext();
        Spin.until(() -> cancellerDone);
        result.r4 = Thread.interrupted() ? "stray interrupt" : "no stray interrupt";
    }

    @Actor
    public void canceller(LLLL_Result result) {
        cancellerReady = true;
        Spin.until(() -> workerReady);
        // Aims at each part of the task's short life in turn.
        for (int spins = ThreadLocalRandom.current().nextInt(16); spins > 0; spins--) {
            Thread.onSpinWait();
        }
        boolean cancelled = future.cancel(true);
        result.r1 = future.isDone() && cancelled == future.isCancelled() ? cancelled : "undecided";
        cancellerDone = true;
    }

    @Arbiter
    public void observe(LLLL_Result result) {
        result.r2 = runs + " runs";
        result.r3 = parts.outcomes();
    }
}
