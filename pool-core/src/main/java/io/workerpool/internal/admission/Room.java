package io.workerpool.internal.admission;

import io.workerpool.internal.support.PaddedLong;
import io.workerpool.internal.support.Sizes;
import io.workerpool.internal.support.Tally;
import io.workerpool.internal.waiting.Runner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** The exact bound on unfinished tasks, and the gate that closes a pool. */
public final class Room {

    /*
     * The room in use is all that was ever taken less all that was ever freed. Submitters write the first count and
     * workers the second. A submitter compares against the freed count that was last seen, which can only be too low,
     * and looks at the workers' cache lines only when that says full. So the bound is exact and nearly free.
     *
     * The gate is two high bits of the taken count. Closing is therefore atomic with taking, and a closed pool looks
     * full to the first comparison, at no cost to an open one.
     *
     * Newcomers may overtake submitters that wait, which keeps a busy pool from running at the speed of wake-ups. They
     * leave one place for the first in line, so nobody starves.
     */

    private static final long CLOSED_TO_OUTSIDERS = 1L << 61;
    private static final long CLOSED_TO_ALL = 1L << 62;
    private static final long COUNT = CLOSED_TO_OUTSIDERS - 1;

    private final Tally tally;
    private final PaddedLong taken = new PaddedLong();

    /** Release: pairs with the read in tryTake(), so that the task that freed the room has ended for its taker too. */
    private final PaddedLong freedLastSeen = new PaddedLong();

    /** Volatile: pairs with setPromised(), and is read after the tally so that no newer room is taken past it. */
    private volatile int promised;

    /** Volatile: pairs with Lifecycle.tryTerminate(), which reads it after the state that closes the pool. */
    private final AtomicInteger reservations = new AtomicInteger();

    // Volatile: both pair with resize(). The bound stands alone too, so that taking room follows no reference.
    private volatile Sizes sizes;
    private volatile long bound;

    public Room(Sizes sizes, Tally tally) {
        this.sizes = sizes;
        this.bound = sizes.bound();
        this.tally = tally;
    }

    public Sizes sizes() {
        return sizes;
    }

    void resize(Sizes next) {
        bound = next.bound();
        sizes = next;
    }

    /** Tells whether the room that was last seen is used up. It reads none of the workers' cache lines. */
    boolean looksFull() {
        return taken.get() - freedLastSeen.get() >= bound;
    }

    /** Takes room for one task. Returns false if the pool is full, or closed to the calling thread. */
    public boolean tryTake() {
        while (true) {
            long state = taken.get();
            if (state - freedLastSeen.get() >= bound) {
                long freed = tally.total() - promised;
                if (isClosedToCaller(state) || (state & COUNT) - freed >= bound) {
                    return false;
                }
                freedLastSeen.setRelease(freed);
            }
            if (taken.compareAndSet(state, state + 1)) {
                return true;
            }
        }
    }

    /** As {@link #tryTake}, for the first in line, who may have the place that newcomers leave. */
    boolean tryTakePromised() {
        return takeWithin(bound);
    }

    /** Takes room that is not there. Returns false if the pool is closed to the calling thread. */
    boolean takeBeyondBound() {
        return takeWithin(Long.MAX_VALUE);
    }

    /** Takes room whatever the bound and the gate say. A reservation must be keeping the pool from terminating. */
    void takeReserved() {
        long state;
        do {
            state = taken.get();
        } while (!taken.compareAndSet(state, state + 1));
    }

    /** The caller must hold room, which it frees afterwards. */
    public void addReservation() {
        reservations.incrementAndGet();
    }

    public void removeReservation() {
        reservations.decrementAndGet();
    }

    /**
     * Tells whether, at one moment, there was no reservation and {@code test} held. Room passes to a reservation and
     * back to room, so the test alone could fall between the two.
     */
    public boolean isUnreservedAnd(BooleanSupplier test) {
        long before = everTaken();
        return test.getAsBoolean() && reservations.get() == 0 && everTaken() == before;
    }

    private boolean takeWithin(long limit) {
        while (true) {
            long state = taken.get();
            if (isClosedToCaller(state) || (state & COUNT) - tally.total() >= limit) {
                return false;
            }
            if (taken.compareAndSet(state, state + 1)) {
                return true;
            }
        }
    }

    void setPromised(boolean someoneWaits) {
        promised = someoneWaits ? 1 : 0;
    }

    public long free() {
        return bound - (everTaken() - tally.total());
    }

    public long everTaken() {
        return taken.get() & COUNT;
    }

    /** Reads the tally first, so that true means that there was a moment with no unfinished task. */
    public boolean isEmpty() {
        return tally.total() == everTaken();
    }

    void close(boolean allowFollowUps) {
        taken.setBits(allowFollowUps ? CLOSED_TO_OUTSIDERS : CLOSED_TO_ALL);
    }

    boolean isClosedToAll() {
        return taken.get() >= CLOSED_TO_ALL;
    }

    public boolean isClosedToCaller() {
        return isClosedToCaller(taken.get());
    }

    private static boolean isClosedToCaller(long state) {
        return state >= CLOSED_TO_ALL || (state >= CLOSED_TO_OUTSIDERS && Runner.current() == null);
    }
}
