package io.workerpool.internal;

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
    private final Permits permits = new Permits();
    private final BlockedSubmitters blocked = new BlockedSubmitters(permits);
    private volatile boolean submitterLeft;

    public FreedRoomAgainstSleepingSubmitter() {
        blocked.resize(1, 1);
        permits.tryAcquire();
    }

    @Actor
    public void submitter() {
        long began = System.nanoTime();
        // Uses up any unpark left from the last sample, which would hide a lost wake-up.
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        blocked.await(() -> sleep.limit - (System.nanoTime() - began));
        sleep.sleeperIsDone(began);
        submitterLeft = true;
    }

    @Actor
    public void worker() {
        Spin.until(() -> blocked.size() > 0 || submitterLeft);
        permits.release(0, OutcomeCounters.Outcome.SUCCEEDED);
        sleep.wakerIsDone();
    }

    @Arbiter
    public void observe(Z_Result result) {
        result.r1 = sleep.overslept();
    }
}
