package io.workerpool.internal;

import io.workerpool.NamedTask;
import io.workerpool.Task;
import java.util.concurrent.CompletionException;

/** What can be done with the object that a user handed in: a {@link Task}, a runnable or a callable. */
final class Tasks {

    private Tasks() {}

    static void run(Object task) throws Exception {
        if (task instanceof Runnable runnable) {
            runnable.run();
        } else {
            ((Task) task).run();
        }
    }

    /** Never its {@code toString}, which may show arguments. */
    static String nameOf(Object task) {
        try {
            if (task instanceof NamedTask named) {
                // In a name, a control character could pass for the start of another entry of the log.
                return named.name().replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
            }
        } catch (Throwable unnamed) {
            // Its class will do.
        }
        String type = task.getClass().getName();
        int lambda = type.indexOf("$$Lambda");
        return lambda < 0 ? type : "a lambda in " + type.substring(0, lambda);
    }

    /** Returns the task as {@code shutdownNow} hands it back. */
    static Runnable asRunnable(Object task) {
        if (task instanceof Runnable runnable) {
            return runnable;
        }
        return () -> {
            try {
                ((Task) task).run();
            } catch (RuntimeException failure) {
                throw failure;
            } catch (Exception failure) {
                if (failure instanceof InterruptedException) {
                    Thread.currentThread().interrupt();
                }
                throw new CompletionException(failure);
            }
        };
    }
}
