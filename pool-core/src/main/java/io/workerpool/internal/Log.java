package io.workerpool.internal;

import static java.util.stream.Collectors.joining;

import java.lang.System.Logger.Level;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The pools' log. It never throws: a broken appender, or a failure that cannot print, must not cost a worker. It has no
 * static logger, since a class whose initializer has once run out of memory can never be used again.
 */
final class Log {

    private static final String NAME = "io.workerpool";

    private Log() {}

    static void warning(String message) {
        write(message, null);
    }

    static void error(String message, Throwable cause) {
        write(message, cause);
    }

    /** Says where a thread is, in indented lines that each have their line break in front. */
    static String stackOf(Thread thread, int frames) {
        return Arrays.stream(thread.getStackTrace())
                .limit(frames)
                .map(frame -> "\n    at " + frame)
                .collect(joining("", "\n  " + thread.getName() + " is " + thread.getState(), ""));
    }

    /** The JDK's logging removes its handlers in a shutdown hook, just when a closing pool has most to say. */
    private static boolean reachesNobody() {
        var own = java.util.logging.Logger.getLogger(NAME);
        return own.getFilter() == null && java.util.logging.Logger.getLogger("").getHandlers().length == 0;
    }

    @SuppressWarnings({"CatchAndPrintStackTrace", "EmptyCatch"}) // There is no log left.
    private static void write(String message, @Nullable Throwable cause) {
        try {
            Level level = cause == null ? Level.WARNING : Level.ERROR;
            System.getLogger(NAME).log(level, message, cause);
            if (Jvm.isExiting() && reachesNobody()) {
                System.err.println(level + ": " + message);
                if (cause != null) {
                    cause.printStackTrace();
                }
            }
        } catch (Throwable unloggable) {
            try {
                System.err.println(
                        message + " (logging it threw " + unloggable.getClass().getName() + ")");
            } catch (Throwable noMemory) {
            }
        }
    }
}
