package io.workerpool.internal;

import io.workerpool.internal.OutcomeCounters.Outcome;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** An exact bound on unfinished tasks, and the gate that closes a pool. */
final class Permits {

    /*
     * The permits in use are all that were ever acquired less all that were ever released. Submitters write the first
     * count and workers the second. A submitter compares against the released count that was last seen, which can only
     * be too low, and reads the workers' cache lines only when that says full. So the bound is exact and nearly free.
     *
     * The gate is two high bits of the acquired count. Closing is therefore atomic with acquiring, and a closed pool
     * looks full to the first comparison, at no cost to an open one.
     *
     * Newcomers may overtake blocked submitters, which keeps a busy pool from running at the speed of wake-ups. They
     * leave one permit for the first in line, so nobody starves.
     */

    private static final long CLOSED_TO_OUTSIDERS = 1L << 61;
    private static final long CLOSED_TO_ALL = 1L << 62;
    private static final long COUNT = CLOSED_TO_OUTSIDERS - 1;

    /** Wakes a thread once that many permits have ever been released. A cell's count skips the check by the mask. */
    record Alarm(Thread thread, long released, int skipMask) {}

    @SuppressWarnings("NullAway") // The field may hold null.
    private static final AtomicReferenceFieldUpdater<Permits, @Nullable Alarm> ALARM =
            AtomicReferenceFieldUpdater.newUpdater(Permits.class, Alarm.class, "alarm");

    final OutcomeCounters released = new OutcomeCounters();

    private final PaddedLong acquired = new PaddedLong();

    /** Release: pairs with the read in tryAcquire(), so that the permit's last task has ended for its taker too. */
    private final PaddedLong releasedLastSeen = new PaddedLong();

    /** Volatile: pairs with Lifecycle.tryTerminate(), which reads it after the state that closes the pool. */
    private final AtomicInteger reservations = new AtomicInteger();

    /** Volatile: pairs with keepOneForFirst(), and is read after the counters, so no newer permit is taken past it. */
    private volatile int keptForFirst;

    /** Volatile: pairs with OutcomeCounters.record(); each side writes its own and then reads the other's. */
    private volatile @Nullable Alarm alarm;

    /** Volatile: pairs with the submitters' reads after a resize. */
    private volatile long bound;

    void setBound(long permits) {
        bound = permits;
    }

    /** Returns false if there is no permit, or the pool is closed to the calling thread. */
    boolean tryAcquire() {
        while (true) {
            long state = acquired.get();
            if (state - releasedLastSeen.get() >= bound) {
                long seen = released.total() - keptForFirst;
                if (isClosedToCaller(state) || (state & COUNT) - seen >= bound) {
                    return false;
                }
                releasedLastSeen.setRelease(seen);
            }
            if (acquired.compareAndSet(state, state + 1)) {
                return true;
            }
        }
    }

    /** As {@link #tryAcquire}, for the first in line, who may have the permit that newcomers leave. */
    boolean tryAcquireAsFirst() {
        return tryAcquireWithin(bound);
    }

    /** Returns false only if the pool is closed to the calling thread. */
    boolean acquireBeyondBound() {
        return tryAcquireWithin(Long.MAX_VALUE);
    }

    /** Ignores the bound and the gate. A reservation must be keeping the pool from terminating. */
    void acquireReserved() {
        acquired.increment();
    }

    private boolean tryAcquireWithin(long limit) {
        while (true) {
            long state = acquired.get();
            if (isClosedToCaller(state) || (state & COUNT) - released.total() >= limit) {
                return false;
            }
            if (acquired.compareAndSet(state, state + 1)) {
                return true;
            }
        }
    }

    void release(int stripe, Outcome outcome) {
        long inCell = released.record(stripe, outcome);
        Alarm set = alarm;
        if (set != null
                && (inCell & set.skipMask) == 0
                && released.total() >= set.released
                && ALARM.compareAndSet(this, set, null)) {
            LockSupport.unpark(set.thread);
        }
    }

    void setAlarm(@Nullable Alarm next) {
        alarm = next;
    }

    void keepOneForFirst(boolean someoneWaits) {
        keptForFirst = someoneWaits ? 1 : 0;
    }

    long available() {
        return bound - (everAcquired() - released.total());
    }

    long everAcquired() {
        return acquired.get() & COUNT;
    }

    /** Reads the releases first, so that true means that there was a moment with no unfinished task. */
    boolean noneInUse() {
        return released.total() == everAcquired();
    }

    /** Keeps the pool from falling idle, and takes no permit. The caller must hold one until this has returned. */
    void addReservation() {
        reservations.incrementAndGet();
    }

    void removeReservation() {
        reservations.decrementAndGet();
    }

    /**
     * Tells whether, at one moment, there was no reservation and {@code test} held. A permit passes to a reservation
     * and that to another permit, so the test alone could fall between the two.
     */
    boolean isUnreservedAnd(BooleanSupplier test) {
        long before = everAcquired();
        return test.getAsBoolean() && reservations.get() == 0 && everAcquired() == before;
    }

    void close(boolean allowFollowUps) {
        acquired.changeBits(allowFollowUps ? CLOSED_TO_OUTSIDERS : CLOSED_TO_ALL, 0);
    }

    boolean isClosedToAll() {
        return acquired.get() >= CLOSED_TO_ALL;
    }

    boolean isClosedToCaller() {
        return isClosedToCaller(acquired.get());
    }

    private static boolean isClosedToCaller(long state) {
        return state >= CLOSED_TO_ALL || (state >= CLOSED_TO_OUTSIDERS && Worker.current() == null);
    }
}
