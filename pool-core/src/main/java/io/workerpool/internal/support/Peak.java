package io.workerpool.internal.support;

/**
 * Says when to swap a collection for a copy, since the JDK's keep the table of their largest size. A copy follows three
 * times as many removals, so the cost of each stays flat. Guarded by the collection's lock.
 */
public final class Peak {

    private static final int WORTH_COPYING = 256;

    private int highest;

    /** Called at least after each removal. Returns true if the caller should copy the collection now. */
    public boolean isFarAbove(int size) {
        highest = Math.max(highest, size);
        if (highest < WORTH_COPYING || size > highest / 4) {
            return false;
        }
        highest = size;
        return true;
    }
}
