package io.workerpool.internal;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Lines two actors up. Left alone, the one with less to do runs far ahead, and they never meet. */
final class Spin {

    /** An actor that takes longer has lost its processor, perhaps to this very thread. */
    private static final int MOST_SPINS = 5_000;

    private Spin() {}

    static void until(BooleanSupplier condition) {
        for (long spins = 0; !condition.getAsBoolean(); spins++) {
            if (spins < MOST_SPINS) {
                Thread.onSpinWait();
            } else {
                LockSupport.parkNanos(1);
            }
        }
    }
}
