package io.workerpool.internal.ordering;

import static io.workerpool.internal.ordering.Segment.TAKEN;

import io.workerpool.internal.support.Handles;
import io.workerpool.internal.support.PaddedLong;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An unbounded, lock-free, first-in first-out queue. Admission keeps it within the pool's bound. */
public final class TaskQueue {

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

    private static final VarHandle HEAD = Handles.field(MethodHandles.lookup(), TaskQueue.class, "head", Segment.class);
    private static final VarHandle TAIL = Handles.field(MethodHandles.lookup(), TaskQueue.class, "tail", Segment.class);

    private final int segmentSize;
    private final Brake brake;
    private volatile Segment head;
    private volatile Segment tail;

    // Release: each pairs with the get() of the same hint, so that whoever skips slots has also seen them used.
    private final PaddedLong takenBefore = new PaddedLong();
    private final PaddedLong filledBefore = new PaddedLong();

    private final AtomicInteger removalsUntilSweep;

    public TaskQueue(Brake brake) {
        this(SEGMENT_SIZE, brake);
    }

    /** Small segments let race tests reach the boundaries. */
    public TaskQueue(int segmentSize, Brake brake) {
        Segment first = new Segment(0, segmentSize);
        this.segmentSize = segmentSize;
        this.brake = brake;
        this.head = first;
        this.tail = first;
        this.removalsUntilSweep = new AtomicInteger(segmentSize);
    }

    /** Adds an entry, telling {@code placed} where. Returns false if the queue is sealed. */
    public boolean offer(Object entry, @Nullable Placed placed) {
        for (Segment segment = tail; ; segment = extend(segment)) {
            for (int slot = segment.slotAt(filledBefore.get()); slot < segment.size(); slot++) {
                if (placed != null) {
                    placed.placedAt(segment, slot);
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
    public void seal() {
        offer(SEAL, null);
    }

    /** Takes the first entry, unless the brake is on. */
    public @Nullable Object poll() {
        return first(true, true);
    }

    /** Takes every entry, whatever the brake says. */
    void drainTo(List<Object> entries) {
        for (Object entry = first(true, false); entry != null; entry = first(true, false)) {
            entries.add(entry);
        }
    }

    public boolean hasEntries() {
        return first(false, false) != null;
    }

    /** Removes an entry from the slot where it was placed. Returns false if it has been taken. */
    public boolean remove(Object entry, Segment segment, int slot) {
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
    public @Nullable Object find(Predicate<Object> wanted, boolean take) {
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

    private @Nullable Object first(boolean take, boolean toStart) {
        for (Segment segment = head; segment != null; segment = leave(segment)) {
            int start = segment.slotAt(takenBefore.get());
            for (int slot = start; slot < segment.size(); slot++) {
                Object entry = segment.get(slot);
                if (entry == TAKEN) {
                    continue;
                }
                boolean empty = entry == null || entry == SEAL;
                if (empty || !take) {
                    if (slot > start) {
                        takenBefore.setRelease(segment.base + slot);
                    }
                    return empty ? null : entry;
                }
                if (toStart && brake.isOn()) {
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
}
