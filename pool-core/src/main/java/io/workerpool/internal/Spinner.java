package io.workerpool.internal;

import java.util.function.BooleanSupplier;

/**
 * Spins briefly before a thread parks, for as long as that pays off.
 *
 * <p>A wasted spin doubles the number of waits that go without one, so a trickle of tasks or a loaded host costs next
 * to nothing. The first spin after such a gap is a longer probe: when two threads have both taken to parking, one must
 * outlast the other's wake-up before either sees a short spin succeed again.
 *
 * <p>Spins that paid off buy a few that are wasted. Otherwise each lost time slice would send a busy pair to parking.
 *
 * <p>The fields are shared without synchronization. A lost update only changes whether some wait spins.
 */
final class Spinner {

    private static final long SPIN_NANOS = 10_000;
    private static final long PROBE_NANOS = 60_000;
    private static final int LONGEST_GAP = 255;
    private static final int PRICE_OF_WASTE = 8;
    private static final int MOST_CREDIT = 8 * PRICE_OF_WASTE;

    /** Reading this here also initializes that class, which a worker could fail to do for good with a full heap. */
    private final boolean pointless = Jvm.HAS_ONE_PROCESSOR;

    private int credit;
    private int gap;
    private int waitsToSkip;
    private boolean probe;

    /**
     * Returns true once the condition holds, or false if the caller should park.
     *
     * @param pauseNanos the time before each look, since a look takes a cache line from the thread that is waited for
     */
    boolean spinUntil(BooleanSupplier condition, long pauseNanos) {
        // A virtual thread parks cheaply, and spinning would keep others off its carrier.
        if (pointless || Jvm.isOnVirtualThread()) {
            return false;
        }
        if (waitsToSkip > 0) {
            waitsToSkip--;
            return false;
        }
        long limit = probe ? PROBE_NANOS : SPIN_NANOS;
        long start = System.nanoTime();
        long spent = 0;
        while (spent < limit) {
            long nextLook = spent + pauseNanos;
            do {
                Thread.onSpinWait();
                spent = System.nanoTime() - start;
            } while (spent < nextLook);
            if (condition.getAsBoolean()) {
                paidOff(spent);
                return true;
            }
        }
        wasted();
        return false;
    }

    private void paidOff(long spent) {
        if (credit < MOST_CREDIT) {
            credit++;
        }
        if (gap > 0) {
            probe = false;
            if (spent < SPIN_NANOS) {
                gap /= 2;
            }
        }
    }

    private void wasted() {
        if (credit >= PRICE_OF_WASTE) {
            credit -= PRICE_OF_WASTE;
            return;
        }
        waitsToSkip = gap;
        gap = Math.min(2 * gap + 1, LONGEST_GAP);
        probe = true;
    }
}
