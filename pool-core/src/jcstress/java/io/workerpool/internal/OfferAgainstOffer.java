package io.workerpool.internal;

import static java.util.stream.Collectors.joining;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.stream.Stream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** No lost task: two submitters race for a segment's last slot, and then to add the next segment. */
@JCStressTest
@Outcome(
        id = {"a1 a2 b1", "a1 b1 a2", "b1 a1 a2"},
        expect = ACCEPTABLE,
        desc = "Each once, in its submitter's order")
@Outcome(expect = FORBIDDEN, desc = "A task is lost, doubled or out of order")
@State
public class OfferAgainstOffer {

    private final SegmentedQueue queue = new SegmentedQueue(1, new JobQueue.Gate());

    @Actor
    public void submitter() {
        queue.offer("a1", null);
        queue.offer("a2", null);
    }

    @Actor
    public void otherSubmitter() {
        queue.offer("b1", null);
    }

    @Arbiter
    public void drain(L_Result result) {
        result.r1 = Stream.generate(queue::poll)
                .takeWhile(entry -> entry != null)
                .map(Object::toString)
                .collect(joining(" "));
    }
}
