package io.workerpool.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.concurrent.locks.LockSupport;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.Z_Result;

/** No lost wake-up: a task ends just as a submitter has joined the line, and is setting its alarm. */
@JCStressTest
@Outcome(id = "false", expect = ACCEPTABLE, desc = "The submitter is up in time")
@Outcome(id = "true", expect = FORBIDDEN, desc = "The submitter sleeps beside room")
@State
public class FreedRoomAgainstSleepingSubmitter {

    private final Sleep sleep = new Sleep();
    private final Parts parts = new Parts();
    private volatile boolean submitterLeft;

    @Actor
    public void submitter() {
        long began = System.nanoTime();
        // Uses up any permit left from the last sample, which would hide a lost wake-up.
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        parts.admission.tryAdmit(sleep.limit);
        sleep.sleeperIsDone(began);
        submitterLeft = true;
    }

    @Actor
    public void worker() {
        Spin.until(() -> parts.line.size() > 0 || submitterLeft);
        parts.outcomes.run((Runnable) () -> {}, 0);
        sleep.wakerIsDone();
    }

    @Arbiter
    public void observe(Z_Result result) {
        result.r1 = sleep.overslept();
    }
}
