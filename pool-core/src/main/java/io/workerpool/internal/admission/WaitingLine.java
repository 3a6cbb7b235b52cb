package io.workerpool.internal.admission;

import io.workerpool.internal.support.Deadline;
import io.workerpool.internal.support.Spinner;
import io.workerpool.internal.support.Tally;
import io.workerpool.internal.waiting.Obstacle;
import io.workerpool.internal.waiting.Places;
import io.workerpool.internal.waiting.Wait;
import io.workerpool.internal.waiting.Watch;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The submitters that wait for room, in the order in which they came. */
public final class WaitingLine {

    /*
     * Only the first in line watches the room, and it wakes the next when it leaves. Waking it for every finished task
     * would cost the workers more than the tasks do, so it begins by dozing: it asks to be woken once half the queue
     * is free, and looks for itself after a millisecond. If there is still no room then, tasks are slow enough for a
     * wake-up not to matter, and it sleeps until the very next one ends.
     */

    private static final long DOZE_NANOS = 1_000_000;

    private final Room room;
    private final Tally tally;
    private final Places places;
    private final int batch;
    private final Spinner spinner = new Spinner(Long.getLong("p.room", 100));
    private final BooleanSupplier hasRoom;

    private final ReentrantLock lock = new ReentrantLock();
    private final Set<Waiter> waiters = new LinkedHashSet<>();

    // Written under the lock. Volatile: pairs with the reads by waiters and gauges, which do without it.
    private volatile @Nullable Waiter first;
    private volatile int size;

    /** Volatile: pairs with Tally.record(); each side writes its own and then reads the other's. */
    private final AtomicReference<@Nullable Alarm> alarm = new AtomicReference<>();

    public WaitingLine(Room room, Tally tally, Places places, int queueCapacity) {
        this.room = room;
        this.tally = tally;
        this.places = places;
        this.batch = Math.max(1, queueCapacity / 2);
        this.hasRoom = () -> room.free() > 0;
    }

    public int size() {
        return size;
    }

    /** Called after each {@link Tally#record}, with what that returned. */
    public void roomFreed(long cellCount) {
        Alarm set = alarm.get();
        if (set != null
                && (cellCount & set.skipMask) == 0
                && tally.total() >= set.freed
                && alarm.compareAndSet(set, null)) {
            LockSupport.unpark(set.thread);
        }
    }

    /**
     * Waits for room and takes it. Returns false when the deadline passes, the pool closes, the thread is interrupted
     * or its batch is settled.
     */
    boolean await(Deadline deadline, Batch earlier, LongWaitWarning warning) {
        if (first == null && spinner.spinUntil(hasRoom) && room.tryTake()) {
            return true;
        }
        Waiter waiter = new Waiter(deadline.limit() == Deadline.UNLIMITED, earlier);
        LongWaitWarning.Timer warningTimer = warning.timer(deadline);
        try (Watch watch = Watch.begin(waiter)) {
            join(waiter);
            while (!tryTake(waiter)) {
                // These two may park on a lock and use up a wake-up, so they come before the reasons to be woken.
                long untilCheck = Math.min(watch.check(), warningTimer.check());
                if (deadline.hasPassed()
                        || waiter.thread.isInterrupted()
                        || room.isClosedToCaller()
                        || earlier.isSettled()) {
                    return false;
                }
                park(waiter, Math.min(untilCheck, deadline.remaining()));
            }
            return true;
        } finally {
            leave(waiter);
        }
    }

    void wakeAll() {
        lock.lock();
        try {
            waiters.forEach(waiter -> LockSupport.unpark(waiter.thread));
        } finally {
            lock.unlock();
        }
    }

    private boolean tryTake(Waiter waiter) {
        if (waiter == first ? room.tryTakePromised() : room.tryTake()) {
            return true;
        }
        if (waiter.allowedBeyondBound && room.takeBeyondBound()) {
            places.countGivingWay();
            return true;
        }
        return false;
    }

    private void park(Waiter waiter, long nanos) {
        if (waiter.allowedBeyondBound) {
            return;
        }
        long limit = nanos;
        if (waiter == first) {
            if (batch > 1 && !waiter.hasDozed) {
                waiter.hasDozed = true;
                limit = Math.min(nanos, DOZE_NANOS);
                // Each stripe looks at the total often enough for the alarm to be at most half a batch late.
                int skipMask = Integer.highestOneBit(Math.max(1, batch / (2 * Tally.STRIPES))) - 1;
                alarm.set(new Alarm(waiter.thread, tally.total() + batch, skipMask));
            } else {
                alarm.set(new Alarm(waiter.thread, 0, 0));
            }
            if (room.free() > 0) {
                return;
            }
        }
        LockSupport.parkNanos(this, limit);
    }

    private void join(Waiter waiter) {
        lock.lock();
        try {
            waiters.add(waiter);
            if (first == null) {
                first = waiter;
                room.setPromised(true);
            }
            size = waiters.size();
        } finally {
            lock.unlock();
        }
    }

    private void leave(Waiter waiter) {
        Waiter next = null;
        lock.lock();
        try {
            waiters.remove(waiter);
            size = waiters.size();
            if (first == waiter) {
                next = waiters.isEmpty() ? null : waiters.iterator().next();
                alarm.set(null);
                first = next;
                room.setPromised(next != null);
            }
        } finally {
            lock.unlock();
        }
        if (next != null) {
            LockSupport.unpark(next.thread);
        }
    }

    /** Wakes a thread once the tally's total reaches {@code freed}. */
    private record Alarm(Thread thread, long freed, int skipMask) {}

    private final class Waiter implements Wait {

        final Thread thread = Thread.currentThread();
        final boolean untimed;
        final Batch earlier;
        boolean hasDozed;

        /** Volatile: pairs with tryTake(), when another runner found the deadlock. */
        volatile boolean allowedBeyondBound;

        Waiter(boolean untimed, Batch earlier) {
            this.earlier = earlier;
            this.untimed = untimed;
        }

        @Override
        public @Nullable Obstacle obstacle() {
            Waiter ahead = first;
            int leftForOthers = ahead == null || ahead == this ? 0 : 1;
            return allowedBeyondBound || room.free() > leftForOthers || room.isClosedToAll() ? null : places;
        }

        @Override
        public @Nullable Object queuedTask(Places pool, boolean take) {
            return pool == places ? earlier.queuedTask(take) : null;
        }

        @Override
        public void allowBeyondBound() {
            if (untimed) {
                allowedBeyondBound = true;
                LockSupport.unpark(thread);
            }
        }
    }
}
