package io.workerpool.internal.outcome;

import static java.util.Objects.requireNonNull;

import io.workerpool.NamedTask;
import io.workerpool.Task;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The things that a queue holds: a {@link TaskFuture}, or a task with no future. The second is the user's own
 * {@link Task} or {@link Runnable}, with no wrapper to allocate, unless it has interceptors or must be tracked.
 */
public final class Entries {

    /** In a name, one could pass for the start of another entry of the log. */
    private static final Pattern CONTROL_CHARACTER = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private Entries() {}

    /** Returns an entry that runs {@code body} but is handed back as {@code original}. */
    public static Object intercepted(Object original, Task body) {
        return new Intercepted(original, body);
    }

    public static boolean isIntercepted(Object entry) {
        return entry instanceof Intercepted;
    }

    /** Names what the user handed in. Never its {@code toString}, which may show arguments. */
    public static String nameOf(Object entry) {
        Object task = original(entry);
        if (task instanceof TaskFuture<?> future) {
            task = future.body();
        }
        if (task instanceof Returning<?> returning) {
            task = returning.task();
        }
        if (task == null) {
            return "";
        }
        try {
            if (task instanceof NamedTask named) {
                return CONTROL_CHARACTER.matcher(named.name()).replaceAll(" ");
            }
        } catch (Throwable unnamed) {
            // Its class will do. The caller may be the thread that looks after every pool.
        }
        String type = task.getClass().getName();
        int lambda = type.indexOf("$$Lambda");
        return lambda < 0 ? type : "a lambda in " + type.substring(0, lambda);
    }

    /** Makes a body with a result out of a {@link Task} or a runnable. */
    public static <T extends @Nullable Object> Callable<T> returning(Object task, @Nullable T result) {
        return new Returning<>(requireNonNull(task, "task"), result);
    }

    static Object original(Object entry) {
        if (entry instanceof TrackedTask tracked) {
            return original(tracked.entry);
        }
        if (entry instanceof Untracked untracked) {
            return original(untracked.entry());
        }
        return entry instanceof Intercepted intercepted ? intercepted.original : entry;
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

    private record Returning<T extends @Nullable Object>(
            Object task, @Nullable T result) implements Callable<T> {

        @Override
        public @Nullable T call() throws Exception {
            run(task);
            return result;
        }
    }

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
