package io.workerpool.spring.durable;

import io.workerpool.spring.settings.DurableKeys;
import io.workerpool.spring.settings.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.springframework.core.env.Environment;
import org.springframework.util.unit.DataSize;

/** The keys under {@code pool.durable}. They are read only in an application that has a durable method. */
record DurableSettings(boolean createTable, long maxPayloadBytes, Duration pollInterval, Duration heartbeat) {

    private static final List<String> KEYS = List.of("create-table", "max-payload", "poll-interval", "heartbeat");

    // YAML reads the last four as booleans too.
    private static final Map<String, Boolean> SWITCHES =
            Map.of("true", true, "false", false, "on", true, "off", false, "yes", true, "no", false);

    private static final String INTERVALS = "a duration from 10ms to 1d, with a unit";
    private static final Duration SHORTEST = Duration.ofMillis(10);
    private static final Duration LONGEST = Duration.ofDays(1);
    private static final int LEAST_PATIENCE_SECONDS = 3;
    private static final DataSize LARGEST_PAYLOAD = DataSize.ofMegabytes(256);

    static DurableSettings read(Environment environment) {
        DurableKeys keys = new DurableKeys(environment, KEYS);
        return new DurableSettings(
                keys.read("create-table", true, DurableSettings::onOrOff, "true or false"),
                keys.read(
                                "max-payload",
                                DataSize.ofMegabytes(1),
                                DurableSettings::size,
                                "a size from 1KB to 256MB, with a unit")
                        .toBytes(),
                keys.read("poll-interval", Duration.ofSeconds(1), DurableSettings::interval, INTERVALS),
                keys.read("heartbeat", Duration.ofSeconds(5), DurableSettings::interval, INTERVALS));
    }

    /** How long the store's own threads wait for an answer: a lost heartbeat is sent again before its row looks dead. */
    Duration patience() {
        return Duration.ofSeconds(
                Math.max(LEAST_PATIENCE_SECONDS, heartbeat.multipliedBy(3).toSeconds()));
    }

    private static Optional<Boolean> onOrOff(String text) {
        return Optional.ofNullable(SWITCHES.get(text.toLowerCase(Locale.ROOT)));
    }

    private static Optional<DataSize> size(String text) {
        try {
            return Optional.of(DataSize.parse(text.toUpperCase(Locale.ROOT)))
                    .filter(size -> Character.isLetter(text.charAt(text.length() - 1)))
                    .filter(size -> size.toKilobytes() >= 1 && size.compareTo(LARGEST_PAYLOAD) <= 0);
        } catch (IllegalArgumentException notASize) {
            return Optional.empty();
        }
    }

    private static Optional<Duration> interval(String text) {
        return Durations.parseTimeout(text)
                .filter(value -> value.compareTo(SHORTEST) >= 0 && value.compareTo(LONGEST) <= 0);
    }
}
