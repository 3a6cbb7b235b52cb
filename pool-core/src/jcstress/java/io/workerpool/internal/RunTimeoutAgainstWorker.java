package io.workerpool.internal;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.workerpool.Retry;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** A run timeout meets a task as it ends. One side gives the outcome, and the interrupt stays inside. */
@JCStressTest
@Outcome(id = "timeout, TIMED_OUT_RUNNING, no stray interrupt", expect = ACCEPTABLE, desc = "While it runs")
@Outcome(id = "result, SUCCEEDED, no stray interrupt", expect = ACCEPTABLE, desc = "Too late")
@Outcome(expect = FORBIDDEN, desc = "The future and the counts disagree, or the next task is interrupted")
@State
public class RunTimeoutAgainstWorker {

    /** Every attempt is overdue at once. The real timer could not be aimed so well, so an actor takes its step. */
    private static final TaskPolicy POLICY = TaskPolicy.ofPool(0, 1, Retry.attempts(1));

    private final Parts parts = new Parts();
    private final JobFuture<String> future = parts.enqueue(this::body, POLICY);
    private volatile boolean running;
    private volatile boolean timerReady;
    private volatile boolean timerDone;

    @Actor
    public void worker(LLL_Result result) {
        parts.runNext();
        Spin.until(() -> timerDone);
        result.r3 = Thread.interrupted() ? "stray interrupt" : "no stray interrupt";
    }

    @Actor
    public void timer() {
        Spin.until(() -> running);
        timerReady = true;
        try {
            future.job().expireRunning();
        } finally {
            timerDone = true;
        }
    }

    @Arbiter
    public void observe(LLL_Result result) {
        result.r1 = future.isDone()
                ? future.exceptionally(RunTimeoutAgainstWorker::describe).join()
                : "incomplete";
        result.r2 = parts.outcomes();
    }

    private String body() {
        running = true;
        Spin.until(() -> timerReady);
        // Ends just before the timeout, or just after.
        for (int spins = ThreadLocalRandom.current().nextInt(8); spins > 0; spins--) {
            Thread.onSpinWait();
        }
        return "result";
    }

    private static String describe(Throwable failure) {
        return failure.getCause() instanceof TimeoutException ? "timeout" : failure.toString();
    }
}
