package io.workerpool.internal.ordering;

import io.workerpool.Priority;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One task's place in its key's line, from when it is accepted until its last attempt has ended. */
public final class KeyTicket {

    final Placed task;
    final Key key;
    final int limit;
    final Priority priority;

    // Guarded by the line, which is set once, before the task is queued or its future is shared.
    @Nullable
    KeyLine line;

    @Nullable
    KeyTicket previous;

    @Nullable
    KeyTicket next;

    boolean released;

    /** Volatile: pairs with the write of {@link KeyLine#sideBySide}; each side writes its own and reads the other's. */
    volatile boolean started;

    public KeyTicket(Placed task, Key key, int limit, Priority priority) {
        this.task = task;
        this.key = key;
        this.limit = limit;
        this.priority = priority;
    }

    /** Returns the tasks that have the key, if this one is held back behind them, and otherwise none. */
    public List<Placed> holders() {
        return line == null ? List.of() : line.holdersBefore(this);
    }
}
