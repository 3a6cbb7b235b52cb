package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects what pools log. Tests run side by side, so each reads only what names its own pool. */
final class Logs extends Handler {

    /** A field, because the log manager holds its loggers weakly. */
    private static final Logger LOGGER = Logger.getLogger("io.workerpool");

    private static final Queue<LogRecord> RECORDS = new ConcurrentLinkedQueue<>();

    private Logs() {}

    static synchronized void capture() {
        if (LOGGER.getUseParentHandlers()) {
            LOGGER.setUseParentHandlers(false);
            LOGGER.addHandler(new Logs());
        }
    }

    static List<LogRecord> about(Pool pool) {
        return RECORDS.stream()
                .filter(entry -> entry.getMessage().contains("'" + pool.name() + "'"))
                .toList();
    }

    /** Returns the message of the one entry about the pool, and fails if there is not exactly one. */
    static String onlyMessageAbout(Pool pool) {
        List<String> messages = about(pool).stream().map(LogRecord::getMessage).toList();
        assertThat(messages).hasSize(1);
        return messages.get(0);
    }

    @Override
    public void publish(LogRecord entry) {
        RECORDS.add(entry);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
