package io.workerpool.internal.ordering;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The unfinished tasks of one key, oldest first: those released to the queue, then those held back. Its monitor guards
 * it, and nothing blocks while holding that, so it pins no carrier.
 */
final class KeyLine {

    /** The very key under which it is in the map. An equal one may have been changed by the time it leaves. */
    final Key key;

    /** Whether any task has had a limit above one. Volatile: pairs with {@link KeyTicket#started}. */
    volatile boolean sideBySide;

    /** Set when the last task has left, and the line has been taken out of the map. */
    boolean retired;

    private @Nullable KeyTicket first;
    private @Nullable KeyTicket firstHeld;
    private @Nullable KeyTicket last;
    private int released;
    private int held;

    KeyLine(Key key) {
        this.key = key;
    }

    void add(KeyTicket ticket) {
        if (ticket.limit > 1) {
            sideBySide = true;
        }
        ticket.line = this;
        ticket.previous = last;
        if (last == null) {
            first = ticket;
        } else {
            last.next = ticket;
        }
        last = ticket;
        if (held++ == 0) {
            firstHeld = ticket;
        }
    }

    void remove(KeyTicket ticket) {
        if (ticket.released) {
            released--;
        } else {
            held--;
        }
        if (ticket == firstHeld) {
            firstHeld = ticket.next;
        }
        if (ticket.previous == null) {
            first = ticket.next;
        } else {
            ticket.previous.next = ticket.next;
        }
        if (ticket.next == null) {
            last = ticket.previous;
        } else {
            ticket.next.previous = ticket.previous;
        }
        ticket.previous = null;
        ticket.next = null;
    }

    /** Queues the first held task if it is its turn. Waiting for the one before it to start keeps the order. */
    boolean releaseNext(Lanes lanes) {
        KeyTicket next = firstHeld;
        if (next == null || released >= next.limit || (next.previous != null && !next.previous.started)) {
            return false;
        }
        Placed task = next.task();
        lanes.offer(task, task, next.priority());
        next.released = true;
        firstHeld = next.next;
        released++;
        held--;
        return true;
    }

    boolean isEmpty() {
        return first == null;
    }

    synchronized int held() {
        return held;
    }

    synchronized void addHeldTo(List<Object> tasks) {
        for (KeyTicket ticket = firstHeld; ticket != null; ticket = ticket.next) {
            tasks.add(ticket.task());
        }
    }

    synchronized List<Placed> holdersBefore(KeyTicket waiting) {
        List<Placed> holders = new ArrayList<>();
        for (KeyTicket ticket = first; !waiting.released && ticket != null && ticket.released; ticket = ticket.next) {
            holders.add(ticket.task());
        }
        return holders;
    }
}
