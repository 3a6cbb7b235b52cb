package io.workerpool.internal;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Counts how tasks ended. The total is also all the permits ever released, so one write does both. Workers write to
 * different stripes, and a sum costs the same however many workers there are.
 */
@SuppressWarnings("EnumOrdinal") // Only an index into the cells.
final class OutcomeCounters {

    /** The ways in which a task gives its permit back. */
    enum Outcome {
        SUCCEEDED,
        FAILED,
        TIMED_OUT_RUNNING,
        TIMED_OUT_WAITING,
        CANCELLED_RUNNING,
        CANCELLED_WAITING,
        /** It had a permit but was not queued, so it does not count as accepted. */
        NOT_ACCEPTED
    }

    /** How many stripes there are: a power of two. */
    static final int STRIPES =
            Math.min(16, Integer.highestOneBit(Math.max(2, Runtime.getRuntime().availableProcessors())));

    /** Longs from one stripe to the next: two cache lines, since processors fetch lines in pairs. */
    private static final int STRIDE = 16;

    private static final int OUTCOMES = Outcome.values().length;

    private final AtomicLongArray cells = new AtomicLongArray((STRIPES + 2) * STRIDE);

    OutcomeCounters() {
        // The first use of each of these allocates, which must not be left to a worker that is releasing a permit.
        cells.getAndAdd(0, cells.get(0));
    }

    /** Counts one outcome, and returns that cell's earlier count. A thread keeps to one {@code stripe}, any number. */
    long record(int stripe, Outcome outcome) {
        // Volatile: pairs with the write of the alarm in Permits; otherwise a submitter can sleep beside a permit.
        return cells.getAndAdd(first(stripe & (STRIPES - 1)) + outcome.ordinal(), 1);
    }

    long count(Outcome outcome) {
        long sum = 0;
        for (int stripe = 0; stripe < STRIPES; stripe++) {
            sum += cells.get(first(stripe) + outcome.ordinal());
        }
        return sum;
    }

    /** Returns at least the total when the call began, and at most the total when it ends. */
    long total() {
        long sum = 0;
        for (int stripe = 0; stripe < STRIPES; stripe++) {
            for (int outcome = 0; outcome < OUTCOMES; outcome++) {
                sum += cells.get(first(stripe) + outcome);
            }
        }
        return sum;
    }

    private static int first(int stripe) {
        return (stripe + 1) * STRIDE;
    }
}
