package io.workerpool.races;

import static java.lang.invoke.MethodType.methodType;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.workerpool.Priority;
import io.workerpool.Retry;
import io.workerpool.internal.outcome.Policy;
import io.workerpool.internal.outcome.TaskFuture;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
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

    /** The real timer could not be aimed at so short a moment, so an actor takes its last step. */
    private static final MethodHandle EXPIRE_RUNNING = findExpireRunning();

    /** A priority gives the task its terms, and sets no timer. */
    private static final Policy POLICY = Policy.ofPool(0, 0, Retry.attempts(1)).withPriority(Priority.HIGH);

    private final Parts parts = new Parts();
    private final TaskFuture<String> future = parts.enqueue(this::body, POLICY);
    private final TimeoutException timeout = new TimeoutException("timeout");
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
            EXPIRE_RUNNING.invoke(future, 1, timeout, false);
        } catch (Throwable failure) {
            throw new IllegalStateException(failure);
        } finally {
            timerDone = true;
        }
    }

    @Arbiter
    public void observe(LLL_Result result) {
        result.r1 = future.exceptionally(Throwable::getMessage).getNow("incomplete");
        result.r2 = parts.endings();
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

    private static MethodHandle findExpireRunning() {
        try {
            return MethodHandles.privateLookupIn(TaskFuture.class, MethodHandles.lookup())
                    .findVirtual(
                            TaskFuture.class,
                            "expireRunning",
                            methodType(void.class, int.class, Throwable.class, boolean.class));
        } catch (ReflectiveOperationException renamed) {
            throw new LinkageError("TaskFuture has no such step", renamed);
        }
    }
}
