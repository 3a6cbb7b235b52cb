package io.workerpool.internal.ordering;

/** An entry that remembers its slot, so that it can leave the queue without a search. */
public interface Placed {

    /** Called before the entry is visible in that slot, and again if another entry gets there first. */
    void placedAt(Segment segment, int slot);
}
