package io.workerpool.internal;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The submitters that wait for a permit, in the order in which they came. */
final class BlockedSubmitters {

    /*
     * Only the first in line watches the permits, and it wakes the next when it leaves. Waking it for every finished
     * task would cost the workers more than the tasks do, so it begins by asking for a batch: it is woken once half the
     * queue is free, and looks for itself after a millisecond. If there is still no permit then, tasks are slow enough
     * for a wake-up not to matter, and it sleeps until the very next one ends.
     *
     * One that has just become first asks for a batch too, if others have filled the pool again since. Taking the last
     * permit would wake the next to do the same, and the submitters would form a convoy, one wake-up for every task.
     *
     * With one processor nobody asks for a batch. A woken submitter has to wait for the processor there, which makes a
     * batch by itself, and setting the machine's timer each time would cost a third of the speed.
     */

    private static final long BATCH_WAIT_NANOS = 1_000_000;

    /** Spinning for fewer permits than this would take a processor from the workers for every few tasks. */
    private static final int WORTH_SPINNING_FOR = 64;

    /** Each look at the permits takes a cache line from a worker. A short queue must not run dry between two looks. */
    private static final int SPIN_NANOS_PER_PERMIT = 8;

    final Permits permits;

    private final Spinner spinner = new Spinner();
    private final BooleanSupplier hasEnough;

    /** Guarded by this. */
    private final Set<Waiter> waiters = new LinkedHashSet<>();

    // Written under the lock. Volatile: pairs with the reads by waiters and gauges, which do without it.
    private volatile @Nullable Waiter first;
    private volatile int size;
    private volatile int batch = 1;

    BlockedSubmitters(Permits permits) {
        this.permits = permits;
        this.hasEnough = () -> permits.available() >= Math.min(batch, WORTH_SPINNING_FOR);
    }

    int size() {
        return size;
    }

    synchronized void resize(long bound, int batchSize) {
        permits.setBound(bound);
        batch = Math.max(1, batchSize);
        wakeAll();
    }

    synchronized void wakeAll() {
        for (Waiter waiter : waiters) {
            LockSupport.unpark(waiter.thread);
        }
    }

    /** Tells whether that waiting thread will find a permit when it looks. */
    boolean hasPermitFor(Thread thread) {
        Waiter ahead = first;
        return permits.available() > (ahead == null || ahead.thread.equals(thread) ? 0 : 1);
    }

    /** Tries for a permit that is about to be released, where that is quicker than parking. */
    boolean spin() {
        long pause = (long) Math.min(batch, 6 * WORTH_SPINNING_FOR) * SPIN_NANOS_PER_PERMIT;
        return first == null && spinner.spinUntil(hasEnough, pause) && permits.tryAcquire();
    }

    /**
     * Waits for a permit and acquires it, or returns false.
     *
     * @param patience returns the nanoseconds until it wants to be asked again, or zero to give up. Whatever makes it
     *     give up early must also unpark the thread
     */
    boolean await(LongSupplier patience) {
        Waiter waiter = new Waiter();
        try {
            join(waiter);
            while (true) {
                boolean forBatch = wantsBatch(waiter);
                if (!forBatch && tryAcquire(waiter)) {
                    return true;
                }
                long nanos = patience.getAsLong();
                if (nanos <= 0) {
                    return tryAcquire(waiter);
                }
                park(waiter, forBatch, nanos);
            }
        } finally {
            leave(waiter);
        }
    }

    private boolean tryAcquire(Waiter waiter) {
        return waiter == first ? permits.tryAcquireAsFirst() : permits.tryAcquire();
    }

    private boolean wantsBatch(Waiter waiter) {
        return waiter == first
                && !Jvm.HAS_ONE_PROCESSOR
                && batch > 1
                && !waiter.hasAskedForBatch
                && permits.everAcquired() != waiter.acquiredWhenFirst
                && permits.available() <= batch / 4;
    }

    /** Whoever makes a waiter the first unparks it, but that can be used up by a lock in its {@code patience}. */
    private void park(Waiter waiter, boolean forBatch, long nanos) {
        waiter.hasAskedForBatch |= forBatch;
        if (waiter == first) {
            int wanted = forBatch ? batch : 1;
            // Each stripe looks at the total often enough for the alarm to be at most half a batch late.
            int skipMask = Integer.highestOneBit(Math.max(1, wanted / (2 * OutcomeCounters.STRIPES))) - 1;
            permits.setAlarm(
                    new Permits.Alarm(waiter.thread, forBatch ? permits.released.total() + wanted : 0, skipMask));
            if (permits.available() >= wanted) {
                return;
            }
        }
        LockSupport.parkNanos(this, forBatch ? Math.min(nanos, BATCH_WAIT_NANOS) : nanos);
    }

    private synchronized void join(Waiter waiter) {
        waiters.add(waiter);
        if (first == null) {
            first = waiter;
            permits.keepOneForFirst(true);
        }
        size = waiters.size();
    }

    private void leave(Waiter waiter) {
        Waiter next = null;
        synchronized (this) {
            waiters.remove(waiter);
            size = waiters.size();
            if (first == waiter) {
                next = firstOfRest();
                if (next != null) {
                    next.acquiredWhenFirst = permits.everAcquired();
                }
                permits.setAlarm(null);
                first = next;
                permits.keepOneForFirst(next != null);
            }
        }
        if (next != null) {
            LockSupport.unpark(next.thread);
        }
    }

    private @Nullable Waiter firstOfRest() {
        while (!waiters.isEmpty()) {
            try {
                return waiters.iterator().next();
            } catch (OutOfMemoryError passing) {
                // With nobody first, the line would never move again.
                Jvm.backOff();
            }
        }
        return null;
    }

    private static final class Waiter {

        final Thread thread = Thread.currentThread();
        boolean hasAskedForBatch;

        /** Published by the write that makes this waiter the first, which pairs with the read in wantsBatch(). */
        long acquiredWhenFirst = -1;
    }
}
