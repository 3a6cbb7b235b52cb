package io.workerpool.internal;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** Safe publication: whoever finds a future done sees the task's writes, its result, and its permit already released. */
@JCStressTest
@Outcome(id = "1, 1, true", expect = ACCEPTABLE, desc = "Seen whole")
@Outcome(expect = FORBIDDEN, desc = "The future is done before the task is")
@State
public class ResultPublication {

    private final Parts parts = new Parts();
    private final int[] returned = new int[1];
    private int sideEffect;
    private final JobFuture<int[]> future = parts.enqueue(() -> {
        sideEffect = 1;
        returned[0] = 1;
        return returned;
    });
    private volatile boolean watching;

    @Actor
    public void worker() {
        Spin.until(() -> watching);
        parts.runNext();
    }

    @Actor
    public void caller(LLL_Result result) {
        watching = true;
        Spin.until(future::isDone);
        // The plain reads come first, or the counters' would order them.
        result.r1 = sideEffect;
        result.r2 = future.join()[0];
        result.r3 = parts.engine.permits.noneInUse();
    }
}
