package io.workerpool.internal.ordering;

import io.workerpool.internal.support.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** A run of the queue's slots. Each goes from empty to an entry to {@link #TAKEN}, once. */
public final class Segment {

    static final Object TAKEN = new Object();

    private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);
    private static final VarHandle NEXT = Handles.field(MethodHandles.lookup(), Segment.class, "next", Segment.class);

    /** The position of the first slot, counted from the start of the queue. */
    final long base;

    /** Null in the last segment, and the segment itself once the head has passed it. */
    volatile @Nullable Segment next;

    private final @Nullable Object[] slots;

    Segment(long base, int size) {
        this.base = base;
        this.slots = new Object[size];
    }

    int size() {
        return slots.length;
    }

    /** Returns the first slot that is not before {@code position}. */
    int slotAt(long position) {
        return (int) Math.max(0, Math.min(position - base, slots.length));
    }

    @Nullable
    Object get(int slot) {
        // Volatile: pairs with replace() in offer(). It publishes the task, and it is the worker's half of the
        // handshake in Wakeups; with a mere acquire, a worker could park without seeing the task.
        return SLOT.getVolatile(slots, slot);
    }

    boolean replace(int slot, @Nullable Object expected, Object replacement) {
        return SLOT.compareAndSet(slots, slot, expected, replacement);
    }

    boolean link(@Nullable Segment expected, Segment replacement) {
        return NEXT.compareAndSet(this, expected, replacement);
    }

    boolean isSpent() {
        for (int slot = 0; slot < slots.length; slot++) {
            if (get(slot) != TAKEN) {
                return false;
            }
        }
        return true;
    }
}
