package io.workerpool.benchmark;

import java.util.concurrent.atomic.AtomicLongArray;
import org.openjdk.jmh.util.SampleBuffer;

/** What the tasks of this JVM record about themselves, so that no executor is taken at its word. */
final class Tally {

    // Each thread counts on cache lines of its own. A LongAdder has only one cell per core, and they are fought over.
    private static final int STRIPES = 512;
    private static final int SPACING = 16;
    private static final AtomicLongArray TASKS = new AtomicLongArray((STRIPES + 2) * SPACING);

    private static SampleBuffer waits = new SampleBuffer();

    private Tally() {}

    static void countTask() {
        int stripe = (int) Thread.currentThread().getId() & (STRIPES - 1);
        TASKS.getAndIncrement((stripe + 1) * SPACING);
    }

    static long tasks() {
        long sum = 0;
        for (int stripe = 0; stripe < STRIPES; stripe++) {
            sum += TASKS.get((stripe + 1) * SPACING);
        }
        return sum;
    }

    static synchronized void recordWait(long nanos) {
        waits.add(nanos);
    }

    /** Returns the 99th percentile of the waits since the last call, in nanoseconds, or NaN if there were none. */
    static synchronized double takeWaitPercentile() {
        SampleBuffer taken = waits;
        waits = new SampleBuffer();
        return taken.count() == 0 ? Double.NaN : taken.getStatistics(1).getPercentile(99);
    }
}
