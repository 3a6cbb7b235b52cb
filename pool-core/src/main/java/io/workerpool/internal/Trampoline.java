package io.workerpool.internal;

import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Completes futures that follow one another. Each is completed from a callback of the one before, so a long chain would
 * overflow the stack, unnoticed. Past some depth the next completion waits until the stack has unwound.
 */
final class Trampoline {

    private static final int DEEPEST = 32;
    private static final ThreadLocal<Trampoline> CURRENT = new ThreadLocal<>();

    private final Queue<Runnable> postponed = new ArrayDeque<>(1);
    private int depth;

    private Trampoline() {}

    static void run(Runnable completion) {
        Trampoline current = CURRENT.get();
        if (current == null) {
            new Trampoline().runOutermost(completion);
        } else if (current.depth == DEEPEST) {
            current.postponed.add(completion);
        } else {
            current.depth++;
            try {
                completion.run();
            } finally {
                current.depth--;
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
