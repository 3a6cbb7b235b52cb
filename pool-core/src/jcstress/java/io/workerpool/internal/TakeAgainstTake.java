package io.workerpool.internal;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The exact bound: two submitters race for one permit that a task has just freed. */
@JCStressTest
@Outcome(
        id = {"true, false", "false, true"},
        expect = ACCEPTABLE,
        desc = "One gets the permit")
@Outcome(id = "true, true", expect = FORBIDDEN, desc = "Beyond the bound")
@Outcome(id = "false, false", expect = FORBIDDEN, desc = "Refused beside room")
@State
public class TakeAgainstTake {

    private final Permits permits = new Permits();

    public TakeAgainstTake() {
        permits.setBound(2);
        permits.tryAcquire();
        permits.tryAcquire();
        // Unseen by the submitters so far, so that they also race to refresh their view.
        permits.release(1, OutcomeCounters.Outcome.SUCCEEDED);
    }

    @Actor
    public void submitter(ZZ_Result result) {
        result.r1 = permits.tryAcquire();
    }

    @Actor
    public void otherSubmitter(ZZ_Result result) {
        result.r2 = permits.tryAcquire();
    }
}
