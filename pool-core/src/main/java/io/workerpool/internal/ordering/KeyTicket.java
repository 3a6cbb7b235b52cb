package io.workerpool.internal.ordering;

import io.workerpool.Priority;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One task's place in its key's line, from when it is accepted until its last attempt has ended. */
public abstract class KeyTicket {

    final int limit;

    // Guarded by the line, which is set before the task is queued or its future is shared.
    @Nullable
    KeyLine line;

    @Nullable
    KeyTicket previous;

    @Nullable
    KeyTicket next;

    boolean released;

    /** Volatile: pairs with the write of {@link KeyLine#sideBySide}; each side writes its own and reads the other's. */
    volatile boolean started;

    protected KeyTicket(Key key) {
        this.limit = key.limit;
    }

    /** Returns the tasks that have the key, if this one is held back behind them, and otherwise none. */
    public final List<Placed> holders() {
        return line == null ? List.of() : line.holdersBefore(this);
    }

    /** Returns the task, the same one each time, to queue it or hand it back. Called under the line's monitor. */
    protected abstract Placed task();

    protected abstract Priority priority();
}
