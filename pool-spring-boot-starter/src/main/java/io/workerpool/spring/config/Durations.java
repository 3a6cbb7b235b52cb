package io.workerpool.spring.config;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.boot.convert.DurationStyle;

/** The spellings of a duration, in a setting or an attribute. Unlike Boot, it does not read 30 as 30 ms. */
public final class Durations {

    /** What {@link #parseTimeout} takes, worded for a message. */
    public static final String TIMEOUTS =
            "a positive duration with a unit, such as 500ms, 30s or 5m, or to 0 or none for no limit";

    private static final Pattern WITHOUT_UNIT = Pattern.compile("[+-]?\\d+");

    private Durations() {}

    /** Reads a queue or run timeout. No limit is zero, as in the core. */
    public static Optional<Duration> parseTimeout(String text) {
        return text.equalsIgnoreCase("none") ? Optional.of(Duration.ZERO) : parse(text);
    }

    /** Reads zero, or a positive duration with a unit. */
    static Optional<Duration> parse(String text) {
        boolean hasUnit = !WITHOUT_UNIT.matcher(text).matches();
        try {
            return Optional.of(DurationStyle.detectAndParse(text))
                    .filter(duration -> duration.isZero() || (hasUnit && !duration.isNegative()));
        } catch (IllegalArgumentException notADuration) {
            return Optional.empty();
        }
    }
}
