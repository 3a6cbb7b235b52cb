package io.workerpool.internal.outcome;

import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Completes futures that follow one another. Each is completed from a callback of the one before, so a long chain would
 * overflow the stack, unnoticed. Past some depth the next completion waits until the stack has unwound.
 */
final class Relay {

    private static final int DEEPEST = 32;
    private static final ThreadLocal<Relay> CURRENT = new ThreadLocal<>();

    private final Queue<Runnable> postponed = new ArrayDeque<>(1);
    private int depth;

    private Relay() {}

    static void run(Runnable completion) {
        Relay relay = CURRENT.get();
        if (relay == null) {
            new Relay().runOutermost(completion);
        } else if (relay.depth == DEEPEST) {
            relay.postponed.add(completion);
        } else {
            relay.depth++;
            try {
                completion.run();
            } finally {
                relay.depth--;
            }
        }
    }

    private void runOutermost(Runnable first) {
        CURRENT.set(this);
        try {
            for (Runnable next = first; next != null; next = postponed.poll()) {
                next.run();
            }
        } finally {
            CURRENT.remove();
        }
    }
}
