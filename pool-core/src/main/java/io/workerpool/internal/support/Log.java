package io.workerpool.internal.support;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** The pools' log. It never throws: a broken appender, or a failure that cannot print, must not cost a worker. */
public final class Log {

    private static final Logger LOGGER = System.getLogger("io.workerpool");

    private Log() {}

    public static void warning(String message) {
        write(Level.WARNING, message, null);
    }

    public static void error(String message, Throwable cause) {
        write(Level.ERROR, message, cause);
    }

    private static void write(Level level, String message, @Nullable Throwable cause) {
        try {
            LOGGER.log(level, message, cause);
        } catch (Throwable unloggable) {
            System.err.println(
                    message + " (logging it threw " + unloggable.getClass().getName() + ")");
        }
    }
}
