package io.workerpool.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.workerpool.internal.admission.Room;
import io.workerpool.internal.support.Ending;
import io.workerpool.internal.support.Sizes;
import io.workerpool.internal.support.Tally;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The exact bound: two submitters race for one place that a task has just freed. */
@JCStressTest
@Outcome(
        id = {"true, false", "false, true"},
        expect = ACCEPTABLE,
        desc = "One gets the place")
@Outcome(id = "true, true", expect = FORBIDDEN, desc = "Beyond the bound")
@Outcome(id = "false, false", expect = FORBIDDEN, desc = "Refused beside room")
@State
public class TakeAgainstTake {

    private final Tally tally = new Tally();
    private final Room room = new Room(new Sizes(2, 0), tally);

    public TakeAgainstTake() {
        room.tryTake();
        room.tryTake();
        // Unseen by the room so far, so that the submitters also race to refresh its view.
        tally.record(1, Ending.SUCCEEDED);
    }

    @Actor
    public void submitter(ZZ_Result result) {
        result.r1 = room.tryTake();
    }

    @Actor
    public void otherSubmitter(ZZ_Result result) {
        result.r2 = room.tryTake();
    }
}
