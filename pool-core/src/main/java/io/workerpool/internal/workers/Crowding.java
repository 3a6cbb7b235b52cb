package io.workerpool.internal.workers;

import io.workerpool.internal.support.Ending;
import io.workerpool.internal.support.Tally;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/** Tells a worker when it only gets in the others' way. */
final class Crowding {
    /*
     * Workers that take tiny tasks from one queue spend their time passing its cache lines to and fro: one alone is
     * twice as fast as two, and leaves a processor to the submitters. So a worker times a sample of its tasks, and
     * steps aside if they were tiny and others worked meanwhile.
     *
     * Those others see the same, so a worker goes only if nobody else has since its sample began. That leaves one.
     */

    private static final int SHORTEST_SAMPLE = 128;
    private static final int LONGEST_SAMPLE = 16_384;

    /** Includes the time that is lost to the other workers. */
    private static final long TINY_TASK_NANOS = 500;

    private final Tally tally;
    private final LongSupplier clock;
    private final AtomicInteger departures = new AtomicInteger();

    /** Only a hint, so a worker may go on using an older value. */
    private int sampleSize = SHORTEST_SAMPLE;

    Crowding(Tally tally, LongSupplier clock) {
        this.tally = tally;
        this.clock = clock;
    }

    Sample newSample() {
        return new Sample();
    }

    /** Tasks that are tiny, but not enough so, must not keep costing naps and wake-ups. */
    void cameBack(boolean othersKeptUp) {
        sampleSize = othersKeptUp ? SHORTEST_SAMPLE : Math.min(2 * sampleSize, LONGEST_SAMPLE);
    }

    /** One worker's latest tasks. */
    final class Sample {

        private int tasks;
        private boolean unbroken;
        private long began;
        private long succeededBefore;
        private int departuresBefore;

        /** Counts more looks at the queue. True only if the worker has just run a whole sample of tasks. */
        boolean shouldStepAside(int looks) {
            tasks += looks;
            return tasks >= sampleSize && end();
        }

        void foundNoTask() {
            unbroken = false;
        }

        private boolean end() {
            long now = clock.getAsLong();
            long succeeded = tally.count(Ending.SUCCEEDED);
            boolean crowded = unbroken
                    && now - began < tasks * TINY_TASK_NANOS
                    && succeeded - succeededBefore > tasks + tasks / 4
                    && departures.compareAndSet(departuresBefore, departuresBefore + 1);
            tasks = 0;
            unbroken = !crowded;
            began = now;
            succeededBefore = succeeded;
            departuresBefore = departures.get();
            return crowded;
        }
    }
}
