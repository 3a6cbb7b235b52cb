package io.workerpool.internal.support;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Counts how tasks ended. The total is also all the room ever freed, so one write does both. Workers write to
 * different stripes, and a sum costs the same however many workers there are.
 */
@SuppressWarnings("EnumOrdinal") // Only an index into the cells.
public final class Tally {

    /** How many stripes there are: a power of two. */
    public static final int STRIPES =
            Math.min(16, Integer.highestOneBit(Math.max(2, Runtime.getRuntime().availableProcessors())));

    /** Longs from one stripe to the next: two cache lines, since processors fetch lines in pairs. */
    private static final int STRIDE = 16;

    private static final int ENDINGS = Ending.values().length;

    private final AtomicLongArray cells = new AtomicLongArray((STRIPES + 2) * STRIDE);

    /**
     * Counts one ending, and returns that cell's earlier count.
     *
     * @param stripe any number that the calling thread keeps to
     */
    public long record(int stripe, Ending ending) {
        // Volatile: pairs with the write of the alarm in WaitingLine; otherwise a submitter can sleep beside room.
        return cells.getAndIncrement(first(stripe & (STRIPES - 1)) + ending.ordinal());
    }

    public long count(Ending ending) {
        long sum = 0;
        for (int stripe = 0; stripe < STRIPES; stripe++) {
            sum += cells.get(first(stripe) + ending.ordinal());
        }
        return sum;
    }

    /** Returns at least the total when the call began, and at most the total when it ends. */
    public long total() {
        long sum = 0;
        for (int stripe = 0; stripe < STRIPES; stripe++) {
            for (int ending = 0; ending < ENDINGS; ending++) {
                sum += cells.get(first(stripe) + ending);
            }
        }
        return sum;
    }

    private static int first(int stripe) {
        return (stripe + 1) * STRIDE;
    }
}
