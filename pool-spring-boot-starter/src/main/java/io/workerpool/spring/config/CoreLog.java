package io.workerpool.spring.config;

import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Keeps the core's messages in the application's log while the JVM exits. They pass through the JDK's logging, whose own
 * shutdown hook removes Boot's bridge just as the pools begin to close. It leaves a filter in place.
 */
final class CoreLog {

    private static final String NAME = "io.workerpool";

    /** Held here, because the JDK holds a logger only weakly. */
    private static final Logger SOURCE = Logger.getLogger(NAME);

    private CoreLog() {}

    static void bypassTheBridge() {
        // With no bridge, the application's log is the JDK's, and a message would come back here.
        if (Stream.of(Logger.getLogger("").getHandlers())
                .anyMatch(handler -> handler.getClass().getName().endsWith("BridgeHandler"))) {
            Log log = LogFactory.getLog(NAME);
            SOURCE.setFilter(entry -> {
                if (entry.getLevel().equals(Level.SEVERE)) {
                    log.error(entry.getMessage(), entry.getThrown());
                } else {
                    log.warn(entry.getMessage(), entry.getThrown());
                }
                return false;
            });
        }
    }
}
