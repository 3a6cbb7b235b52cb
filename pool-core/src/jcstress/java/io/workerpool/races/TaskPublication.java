package io.workerpool.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.workerpool.internal.ordering.Brake;
import io.workerpool.internal.ordering.Placed;
import io.workerpool.internal.ordering.Segment;
import io.workerpool.internal.ordering.TaskQueue;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** Safe publication: whoever finds a task in the queue sees its plain fields, and the place that it was given. */
@JCStressTest
@Outcome(id = "-1, -1", expect = ACCEPTABLE, desc = "Not queued yet")
@Outcome(id = "1, 1", expect = ACCEPTABLE, desc = "Seen whole")
@Outcome(expect = FORBIDDEN, desc = "Seen half made")
@State
public class TaskPublication {

    private final TaskQueue queue = new TaskQueue(2, new Brake());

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
        result.r2 = found == null ? -1 : found.placed;
        result.r1 = found == null ? -1 : found.payload;
    }

    private static final class Entry implements Placed {

        int payload;
        int placed;

        @Override
        public void placedAt(Segment segment, int slot) {
            placed = 1;
        }
    }
}
