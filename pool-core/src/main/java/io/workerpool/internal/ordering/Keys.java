package io.workerpool.internal.ordering;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/**
 * Holds tasks back until their key is free. A key has at most one task in the queue, and its next goes to the back, so
 * busy keys take turns. A key with no unfinished task has no line.
 */
public final class Keys {

    private final Lanes lanes;
    private final Runnable signal;

    /** Volatile: pairs with the insertion of a line; either seal() finds the line or offer() finds this set. */
    private volatile boolean sealed;

    /** Replaced only while no line has a task. Volatile: pairs with the read in isCurrent(). */
    private volatile ConcurrentMap<Key, KeyLine> lines = new ConcurrentHashMap<>();

    /** Volatile: pairs with the insertion of a line; either trim() finds the line or isCurrent() finds this set. */
    private volatile boolean trimming;

    Keys(Lanes lanes, Runnable signal) {
        this.lanes = lanes;
        this.signal = signal;
    }

    /** Returns false once sealed. */
    public boolean offer(Key key, KeyTicket ticket) {
        while (true) {
            ConcurrentMap<Key, KeyLine> map = lines;
            KeyLine line = lineOf(map, key);
            if (!isCurrent(map)) {
                continue;
            }
            synchronized (line) {
                if (line.retired) {
                    continue;
                }
                if (sealed) {
                    retireIfEmpty(line);
                    return false;
                }
                line.add(ticket);
                line.releaseNext(lanes);
                return true;
            }
        }
    }

    /** Called when a task first starts, which may let the next run beside it. */
    public void started(KeyTicket ticket) {
        ticket.started = true;
        KeyLine line = requireNonNull(ticket.line);
        if (line.sideBySide) {
            advance(line, ticket, false);
        }
    }

    /** Called once, when a task has ended for good, whether or not it ran. */
    public void leave(KeyTicket ticket) {
        advance(requireNonNull(ticket.line), ticket, true);
    }

    public boolean areInUse() {
        return !lines.isEmpty();
    }

    /** Counts the tasks that are held back, by going through every key. */
    public long held() {
        return lines.values().stream().mapToLong(KeyLine::held).sum();
    }

    /** Stops taking and releasing tasks, and adds those that are held back. */
    void seal(List<Object> held) {
        sealed = true;
        lines.values().forEach(line -> line.addHeldTo(held));
    }

    /** Swaps an empty map for a new one, since its table never shrinks. Only one thread at a time calls it. */
    void trim() {
        if (areInUse()) {
            return;
        }
        trimming = true;
        // The map's count is only an estimate while it changes, but an iterator misses no line that stays.
        boolean empty = !lines.values().iterator().hasNext();
        synchronized (this) {
            if (trimming && empty) {
                lines = new ConcurrentHashMap<>();
            }
            trimming = false;
        }
    }

    /** Tells whether a line that was just found in that map can be used. Calls off a trim that may have missed it. */
    private boolean isCurrent(ConcurrentMap<Key, KeyLine> map) {
        if (trimming) {
            synchronized (this) {
                trimming = false;
            }
        }
        return map == lines;
    }

    private void advance(KeyLine line, KeyTicket ticket, boolean leaving) {
        boolean released;
        synchronized (line) {
            if (leaving) {
                line.remove(ticket);
                retireIfEmpty(line);
            }
            released = !sealed && line.releaseNext(lanes);
        }
        if (released) {
            signal.run();
        }
    }

    private static KeyLine lineOf(ConcurrentMap<Key, KeyLine> map, Key key) {
        KeyLine line = map.get(key);
        if (line != null) {
            return line;
        }
        KeyLine fresh = new KeyLine(key);
        line = map.putIfAbsent(key, fresh);
        return line == null ? fresh : line;
    }

    private void retireIfEmpty(KeyLine line) {
        if (line.isEmpty()) {
            line.retired = true;
            lines.remove(line.key, line);
        }
    }
}
