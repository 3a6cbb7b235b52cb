package io.workerpool.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An unbounded, lock-free, first-in first-out queue. Admission keeps it within the pool's bound. */
final class SegmentedQueue {

    /*
     * The queue is a chain of arrays whose slots are used once. Adding is one compare-and-set on the first empty slot,
     * and taking is one on the first slot that holds an entry. No index is claimed beforehand, so a thread that loses
     * its processor halfway holds nobody up, and any entry can be removed by the same step that takes it.
     *
     * The two hints only say where to start looking: every slot before a hint is known to be filled, or taken. That
     * stays true for good, so a hint that a slow thread moves backwards costs a short scan and nothing else.
     *
     * Memory follows the contents. Segments are added on demand and dropped as the head passes. A dropped segment
     * points to itself, or one that had reached the old generation would keep all its successors alive. Segments that
     * removals have emptied are swept out of the middle of the chain.
     */

    private static final int SEGMENT_SIZE = 256;

    /** Takes the place of a last entry, and is never taken. */
    private static final Object SEAL = new Object();

    private static final Object TAKEN = new Object();

    private static final AtomicReferenceFieldUpdater<SegmentedQueue, Segment> HEAD =
            AtomicReferenceFieldUpdater.newUpdater(SegmentedQueue.class, Segment.class, "head");
    private static final AtomicReferenceFieldUpdater<SegmentedQueue, Segment> TAIL =
            AtomicReferenceFieldUpdater.newUpdater(SegmentedQueue.class, Segment.class, "tail");

    /** Where an entry is, so that it can leave the queue without a search. */
    static class Position {

        // Written before the entry is visible in that slot, which publishes them. Its owner clears the segment when
        // the wait is over, or that would pin the queue.
        @Nullable
        Segment segment;

        int slot;
    }

    private enum Look {
        PEEK,
        TAKE,
        TAKE_TO_START
    }

    private final int segmentSize;
    private final JobQueue.Gate gate;
    private volatile Segment head;
    private volatile Segment tail;

    // Release: each pairs with the get() of the same hint, so that whoever skips slots has also seen them used.
    private final PaddedLong takenBefore = new PaddedLong();
    private final PaddedLong filledBefore = new PaddedLong();

    private final AtomicInteger removalsUntilSweep;

    SegmentedQueue(JobQueue.Gate gate) {
        this(SEGMENT_SIZE, gate);
    }

    /** Small segments let race tests reach the boundaries. */
    SegmentedQueue(int segmentSize, JobQueue.Gate gate) {
        Segment first = new Segment(0, segmentSize);
        this.segmentSize = segmentSize;
        this.gate = gate;
        this.head = first;
        this.tail = first;
        this.removalsUntilSweep = new AtomicInteger(segmentSize);
        // The first look loads and links what it needs, which must not be left to a worker with a full heap.
        first(Look.PEEK);
    }

    /** Adds an entry, noting its {@code position}. Returns false if the queue is sealed. */
    boolean offer(Object entry, @Nullable Position position) {
        for (Segment segment = tail; ; segment = extend(segment)) {
            for (int slot = segment.slotAt(filledBefore.get()); slot < segment.size(); slot++) {
                if (position != null) {
                    position.segment = segment;
                    position.slot = slot;
                }
                if (segment.replace(slot, null, entry)) {
                    if (entry != SEAL) {
                        filledBefore.setRelease(segment.base + slot + 1);
                    }
                    return true;
                }
                if (segment.get(slot) == SEAL) {
                    return false;
                }
            }
        }
    }

    /** Makes every later offer fail. What is already queued can still be taken. */
    void seal() {
        offer(SEAL, null);
    }

    /** Takes the first entry, unless the gate is shut. */
    @Nullable
    Object poll() {
        return first(Look.TAKE_TO_START);
    }

    /** Takes every entry, whatever the gate says. */
    void drainTo(List<Object> entries) {
        for (Object entry = first(Look.TAKE); entry != null; entry = first(Look.TAKE)) {
            entries.add(entry);
        }
    }

    boolean hasEntries() {
        return first(Look.PEEK) != null;
    }

    /** Removes an entry from the slot where it was placed. Returns false if it has been taken. */
    boolean remove(Object entry, Position position) {
        Segment segment = position.segment;
        return segment != null && remove(entry, segment, position.slot);
    }

    private boolean remove(Object entry, Segment segment, int slot) {
        if (!segment.replace(slot, entry, TAKEN)) {
            return false;
        }
        if (removalsUntilSweep.decrementAndGet() == 0) {
            // Waiting longer after a longer sweep keeps the cost per removal flat.
            removalsUntilSweep.set(segmentSize + sweep() * (segmentSize / 16));
        }
        return true;
    }

    /** Searches the whole queue for the first entry that matches, and takes it if asked to. */
    @Nullable
    Object find(Predicate<Object> wanted, boolean take) {
        for (Segment segment = head; segment != null; segment = successor(segment)) {
            for (int slot = 0; slot < segment.size(); slot++) {
                Object entry = segment.get(slot);
                if (entry == null || entry == SEAL) {
                    return null;
                }
                if (entry != TAKEN && wanted.test(entry) && (!take || remove(entry, segment, slot))) {
                    return entry;
                }
            }
        }
        return null;
    }

    private @Nullable Object first(Look look) {
        for (Segment segment = head; segment != null; segment = leave(segment)) {
            int start = segment.slotAt(takenBefore.get());
            for (int slot = start; slot < segment.size(); slot++) {
                Object entry = segment.get(slot);
                if (entry == TAKEN) {
                    continue;
                }
                boolean empty = entry == null || entry == SEAL;
                if (empty || look == Look.PEEK) {
                    if (slot > start) {
                        takenBefore.setRelease(segment.base + slot);
                    }
                    return empty ? null : entry;
                }
                if (look == Look.TAKE_TO_START && gate.isShut()) {
                    return null;
                }
                if (segment.replace(slot, entry, TAKEN)) {
                    takenBefore.setRelease(segment.base + slot + 1);
                    return entry;
                }
            }
        }
        return null;
    }

    /** Moves the tail past a full segment, adding one if it was the last. */
    private Segment extend(Segment full) {
        Segment next = successor(full);
        while (next == null) {
            full.link(null, new Segment(full.base + segmentSize, segmentSize));
            next = successor(full);
        }
        TAIL.compareAndSet(this, full, next);
        return next;
    }

    /** Moves the head past a spent segment, unless it is the last. */
    private @Nullable Segment leave(Segment spent) {
        Segment next = successor(spent);
        if (next != null && HEAD.compareAndSet(this, spent, next)) {
            spent.next = spent;
        }
        return next;
    }

    private @Nullable Segment successor(Segment segment) {
        Segment next = segment.next;
        return next == segment ? head : next;
    }

    /** Unlinks spent segments, except the first and the last, and returns how many it kept between them. */
    private int sweep() {
        int kept = 0;
        Segment previous = head;
        for (Segment segment = successor(previous); segment != null; segment = successor(previous)) {
            Segment next = segment.next;
            if (next == null) {
                break;
            }
            if (next == segment || !segment.isSpent() || !previous.link(segment, next)) {
                previous = segment;
                kept++;
            }
        }
        return kept;
    }

    /** A run of slots. Each goes from empty to an entry to taken, once. */
    static final class Segment {

        private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);

        @SuppressWarnings("NullAway") // The field may hold null.
        private static final AtomicReferenceFieldUpdater<Segment, @Nullable Segment> NEXT =
                AtomicReferenceFieldUpdater.newUpdater(Segment.class, Segment.class, "next");

        /** The position of the first slot, counted from the start of the queue. */
        private final long base;

        private final @Nullable Object[] slots;

        /** Null in the last segment, and the segment itself once the head has passed it. */
        private volatile @Nullable Segment next;

        private Segment(long base, int size) {
            this.base = base;
            this.slots = new Object[size];
        }

        private int size() {
            return slots.length;
        }

        /** Returns the first slot that is not before {@code position}. */
        private int slotAt(long position) {
            return (int) Math.max(0, Math.min(position - base, slots.length));
        }

        private @Nullable Object get(int slot) {
            // Volatile: pairs with replace() in offer(). It publishes the task, and it is the worker's half of the
            // handshake in IdleWorkers; with a mere acquire, a worker could park without seeing the task.
            return SLOT.getVolatile(slots, slot);
        }

        private boolean replace(int slot, @Nullable Object expected, Object replacement) {
            return SLOT.compareAndSet(slots, slot, expected, replacement);
        }

        private boolean link(@Nullable Segment expected, Segment replacement) {
            return NEXT.compareAndSet(this, expected, replacement);
        }

        private boolean isSpent() {
            for (int slot = 0; slot < slots.length; slot++) {
                if (get(slot) != TAKEN) {
                    return false;
                }
            }
            return true;
        }
    }
}
