package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

/** One actor's sleep, which the other must end. It has a limit, so that a lost wake-up is an outcome and not a hang. */
final class Sleep {

    /** Below the ten seconds after which a waiting submitter wakes by itself, to log a warning. */
    private static final long LIMIT = SECONDS.toNanos(8);

    /** Once a wake-up is lost the test has failed, and more long waits would only keep it from saying so. */
    private static volatile boolean anyLost;

    final long limit = anyLost ? LIMIT / 1000 : LIMIT;

    private long wakerDone;
    private long sleeperDone;

    void wakerIsDone() {
        wakerDone = System.nanoTime();
    }

    void sleeperIsDone(long began) {
        sleeperDone = System.nanoTime();
        if (sleeperDone - began >= LIMIT) {
            anyLost = true;
        }
    }

    /** Counts from the wake-up, so that a waker that was late does not look like one that was missed. */
    boolean overslept() {
        return sleeperDone - wakerDone > LIMIT / 2;
    }
}
