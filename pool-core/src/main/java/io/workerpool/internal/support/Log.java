package io.workerpool.internal.support;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** The pools' log. It never throws: a broken appender, or a failure that cannot print, must not cost a worker. */
public final class Log {

    private static final String NAME = "io.workerpool";
    private static final Logger LOGGER = System.getLogger(NAME);

    private Log() {}

    public static void warning(String message) {
        write(Level.WARNING, message, null);
    }

    public static void error(String message, Throwable cause) {
        write(Level.ERROR, message, cause);
    }

    /** The JDK's logging removes its handlers in a shutdown hook, just when a closing pool has most to say. */
    private static boolean reachesNobody() {
        var own = java.util.logging.Logger.getLogger(NAME);
        return own.getFilter() == null && java.util.logging.Logger.getLogger("").getHandlers().length == 0;
    }

    @SuppressWarnings("CatchAndPrintStackTrace") // There is no log left.
    private static void write(Level level, String message, @Nullable Throwable cause) {
        try {
            LOGGER.log(level, message, cause);
            if (Jvm.isExiting() && reachesNobody()) {
                System.err.println(level + ": " + message);
                if (cause != null) {
                    cause.printStackTrace();
                }
            }
        } catch (Throwable unloggable) {
            System.err.println(
                    message + " (logging it threw " + unloggable.getClass().getName() + ")");
        }
    }
}
