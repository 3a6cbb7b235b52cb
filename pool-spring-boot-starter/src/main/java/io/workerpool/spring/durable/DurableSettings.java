package io.workerpool.spring.durable;

import io.workerpool.spring.config.Durations;
import io.workerpool.spring.config.PoolSetupException;
import java.time.Duration;
import java.util.Locale;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;
import org.springframework.util.unit.DataSize;

/** The keys under {@code pool.durable}. They are read only in an application that has a durable method. */
record DurableSettings(boolean createTable, long maxPayloadBytes, Duration pollInterval, Duration heartbeat) {

    private static final String PREFIX = "pool.durable";
    private static final Duration SHORTEST = Duration.ofMillis(10);
    private static final Duration LONGEST = Duration.ofDays(1);
    private static final DataSize LARGEST_PAYLOAD = DataSize.ofMegabytes(256);

    /** The durations are text, since Boot would read a bare 30 as 30 ms. */
    record Keys(
            @DefaultValue("true") boolean createTable,
            @DefaultValue("1MB") String maxPayload,
            @DefaultValue("1s") String pollInterval,
            @DefaultValue("5s") String heartbeat) {}

    static DurableSettings read(Environment environment) {
        Keys keys = Binder.get(environment)
                .bindOrCreate(
                        PREFIX,
                        Bindable.of(Keys.class),
                        new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()));
        return new DurableSettings(
                keys.createTable,
                bytes(keys.maxPayload),
                interval("poll-interval", keys.pollInterval),
                interval("heartbeat", keys.heartbeat));
    }

    private static long bytes(String text) {
        String allowed = "a size from 1KB to 256MB, with a unit";
        try {
            DataSize size = DataSize.parse(text.toUpperCase(Locale.ROOT));
            if (!text.strip().matches("\\d+") && size.toKilobytes() >= 1 && size.compareTo(LARGEST_PAYLOAD) <= 0) {
                return size.toBytes();
            }
        } catch (IllegalArgumentException notASize) {
            throw mistake("max-payload", text, allowed);
        }
        throw mistake("max-payload", text, allowed);
    }

    private static Duration interval(String key, String text) {
        return Durations.parseTimeout(text.strip())
                .filter(value -> value.compareTo(SHORTEST) >= 0 && value.compareTo(LONGEST) <= 0)
                .orElseThrow(() -> mistake(key, text, "a duration from 10ms to 1d, with a unit"));
    }

    private static PoolSetupException mistake(String key, String value, String allowed) {
        return new PoolSetupException(PREFIX + "." + key + " cannot be '" + value + "'.", "Set it to " + allowed + ".");
    }
}
