package io.workerpool.internal.admission;

import io.workerpool.internal.support.Deadline;
import io.workerpool.internal.support.Jvm;
import io.workerpool.internal.support.Peak;
import io.workerpool.internal.support.Sizes;
import io.workerpool.internal.support.Spinner;
import io.workerpool.internal.support.Tally;
import io.workerpool.internal.waiting.Obstacle;
import io.workerpool.internal.waiting.Places;
import io.workerpool.internal.waiting.Wait;
import io.workerpool.internal.waiting.Watch;
import io.workerpool.spi.WaitPolicy;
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
     *
     * One that has just become first dozes too, if others have filled the pool again since. Taking the last free place
     * would wake the next to do the same, and the submitters would go round in a convoy, one wake-up for every task.
     *
     * With one processor nobody dozes. A woken submitter has to wait for the processor there, which makes a batch by
     * itself, and setting the machine's timer for each doze would cost a third of the speed.
     */

    private static final long DOZE_NANOS = 1_000_000;

    private static final long POLICY_CHECK_NANOS = 10_000_000;

    /** Spinning for less room than this would take a processor from the workers for every few tasks. */
    private static final int WORTH_SPINNING_FOR = 64;

    /** Each look at the room takes a cache line from a worker. A short queue must not run dry between two looks. */
    private static final int PAUSE_NANOS_PER_PLACE = 8;

    private static final int LONGEST_PAUSE_NANOS = 3000;

    private final Room room;
    private final Tally tally;
    private final Places places;
    private final Spinner spinner = new Spinner();
    private final BooleanSupplier hasRoom;

    private final ReentrantLock lock = new ReentrantLock();
    private final Peak peak = new Peak();
    private Set<Waiter> waiters = new LinkedHashSet<>();

    // Written under the lock. Volatile: pairs with the reads by waiters and gauges, which do without it.
    private volatile @Nullable Waiter first;
    private volatile int size;

    /** Volatile: pairs with Tally.record(); each side writes its own and then reads the other's. */
    private final AtomicReference<@Nullable Alarm> alarm = new AtomicReference<>();

    public WaitingLine(Room room, Tally tally, Places places) {
        this.room = room;
        this.tally = tally;
        this.places = places;
        this.hasRoom = () -> room.free() >= worthSpinningFor();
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
     * Spins a moment if there is room, but little. A submitter that took each place as it came free would look at the
     * tally for every task. That slows the workers to its own pace, so it would never find the pool full, and never stop.
     */
    void letRoomGather() {
        long free = room.free();
        if (free > 0 && free < worthSpinningFor() / 2) {
            spinForRoom();
        }
    }

    /**
     * Waits for room and takes it. Returns false when the deadline passes, the pool closes, the thread is interrupted,
     * its batch is settled or its policy ends the wait.
     */
    boolean await(Deadline deadline, Batch earlier, LongWaitWarning warning, WaitPolicy policy) {
        if (first == null && spinForRoom() && room.tryTake()) {
            return true;
        }
        Waiter waiter = new Waiter(deadline.limit() == Deadline.UNLIMITED, earlier);
        LongWaitWarning.Timer warningTimer = warning.timer(deadline);
        long untilPolicyCheck = policy == WaitPolicy.NONE ? Deadline.UNLIMITED : POLICY_CHECK_NANOS;
        try (Watch watch = Watch.begin(waiter)) {
            join(waiter);
            while (true) {
                boolean doze = shouldDoze(waiter) && !deadline.hasPassed();
                if (!doze && tryTake(waiter)) {
                    return true;
                }
                // These three may park on a lock and use up a wake-up, so they come before the reasons to be woken.
                long untilCheck = Math.min(watch.check(), warningTimer.check());
                if (policy.reasonToStop() != null
                        || deadline.hasPassed()
                        || waiter.thread.isInterrupted()
                        || room.isClosedToCaller()
                        || earlier.isSettled()) {
                    return false;
                }
                park(waiter, doze, Math.min(Math.min(untilCheck, untilPolicyCheck), deadline.remaining()));
            }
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

    private boolean spinForRoom() {
        return spinner.spinUntil(hasRoom, Math.min((long) batch() * PAUSE_NANOS_PER_PLACE, LONGEST_PAUSE_NANOS));
    }

    private int worthSpinningFor() {
        return Math.min(batch(), WORTH_SPINNING_FOR);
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

    /** In a pool of thousands, a few workers may as well wait out the doze, even where there is no queue. */
    private int batch() {
        Sizes sizes = room.sizes();
        return Math.max(1, Math.max(sizes.queueCapacity() / 2, sizes.capacity() / 64));
    }

    private boolean shouldDoze(Waiter waiter) {
        int batch = batch();
        return waiter == first
                && !Jvm.HAS_ONE_PROCESSOR
                && batch > 1
                && !waiter.hasDozed
                && room.everTaken() != waiter.takenWhenFirst
                && room.free() <= batch / 4;
    }

    private void park(Waiter waiter, boolean doze, long nanos) {
        waiter.hasDozed |= doze;
        if (waiter.allowedBeyondBound) {
            return;
        }
        if (waiter == first) {
            int batch = batch();
            // Each stripe looks at the total often enough for the alarm to be at most half a batch late.
            int skipMask = doze ? Integer.highestOneBit(Math.max(1, batch / (2 * Tally.STRIPES))) - 1 : 0;
            alarm.set(new Alarm(waiter.thread, doze ? tally.total() + batch : 0, skipMask));
            if (room.free() >= (doze ? batch : 1)) {
                return;
            }
        }
        LockSupport.parkNanos(this, doze ? Math.min(nanos, DOZE_NANOS) : nanos);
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
            if (peak.isFarAbove(size)) {
                waiters = new LinkedHashSet<>(waiters);
            }
            if (first == waiter) {
                next = waiters.isEmpty() ? null : waiters.iterator().next();
                if (next != null) {
                    next.takenWhenFirst = room.everTaken();
                }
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

        /** Published by the write that makes this waiter the first, which pairs with the read in shouldDoze(). */
        long takenWhenFirst = -1;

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
