package io.workerpool.internal;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** No double run: two workers take from a queue of two. */
@JCStressTest
@Outcome(
        id = {"first, second", "second, first"},
        expect = ACCEPTABLE,
        desc = "One task each")
@Outcome(expect = FORBIDDEN, desc = "A task is taken twice, or missed")
@State
public class PollAgainstPoll {

    private final SegmentedQueue queue = new SegmentedQueue(1, new JobQueue.Gate());

    public PollAgainstPoll() {
        queue.offer("first", null);
        queue.offer("second", null);
    }

    @Actor
    public void worker(LL_Result result) {
        result.r1 = queue.poll();
    }

    @Actor
    public void otherWorker(LL_Result result) {
        result.r2 = queue.poll();
    }
}
