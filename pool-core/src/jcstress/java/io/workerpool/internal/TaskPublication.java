package io.workerpool.internal;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** Safe publication: whoever finds a task in the queue sees its plain fields, and its position. */
@JCStressTest
@Outcome(id = "-1, -1", expect = ACCEPTABLE, desc = "Not queued yet")
@Outcome(id = "1, 1", expect = ACCEPTABLE, desc = "Seen whole")
@Outcome(expect = FORBIDDEN, desc = "Seen half made")
@State
public class TaskPublication {

    private final SegmentedQueue queue = new SegmentedQueue(2, new JobQueue.Gate());

    // Made beforehand, as the JVM may fence the end of a constructor.
    private final Entry entry = new Entry();

    @Actor
    public void submitter() {
        entry.payload = 1;
        queue.offer(entry, entry);
    }

    @Actor
    public void worker(II_Result result) {
        Entry found = (Entry) queue.find(any -> true, false);
        result.r2 = found == null ? -1 : found.segment == null ? 0 : 1;
        result.r1 = found == null ? -1 : found.payload;
    }

    private static final class Entry extends SegmentedQueue.Position {

        int payload;
    }
}
