package io.workerpool.internal.outcome;

import io.workerpool.Task;
import java.util.concurrent.CompletionException;

/**
 * The things that a queue holds: a {@link TaskFuture}, or a task with no future. The second is the user's own
 * {@link Task} or {@link Runnable}, with no wrapper to allocate, unless it has interceptors or must be tracked.
 */
public final class Entries {

    private Entries() {}

    /** Returns an entry that runs {@code body} but is handed back as {@code original}. */
    public static Object intercepted(Object original, Task body) {
        return new Intercepted(original, body);
    }

    static Object original(Object entry) {
        Object untracked = entry instanceof TrackedTask tracked ? tracked.entry : entry;
        return untracked instanceof Intercepted intercepted ? intercepted.original : untracked;
    }

    static void run(Object entry) throws Exception {
        if (entry instanceof Intercepted intercepted) {
            intercepted.body.run();
        } else if (entry instanceof Runnable runnable) {
            runnable.run();
        } else {
            ((Task) entry).run();
        }
    }

    /** Returns the entry as {@code shutdownNow} hands it back. */
    static Runnable asRunnable(Object entry) {
        Object original = original(entry);
        return original instanceof Runnable runnable ? runnable : new TaskAdapter((Task) original);
    }

    private record Intercepted(Object original, Task body) {}

    private record TaskAdapter(Task task) implements Runnable {

        @Override
        public void run() {
            try {
                task.run();
            } catch (RuntimeException failure) {
                throw failure;
            } catch (Exception failure) {
                if (failure instanceof InterruptedException) {
                    Thread.currentThread().interrupt();
                }
                throw new CompletionException(failure);
            }
        }
    }
}
