package io.workerpool.spring.settings;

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

    /** Writes a duration as a setting could, in the largest unit that loses nothing. */
    public static String print(Duration duration) {
        if (duration.isZero()) {
            return "0s";
        }
        long seconds = duration.getSeconds();
        if (duration.getNano() == 0) {
            return seconds % 3600 == 0 ? seconds / 3600 + "h" : seconds % 60 == 0 ? seconds / 60 + "m" : seconds + "s";
        }
        boolean fitsMillis = duration.getNano() % 1_000_000 == 0 && seconds < Long.MAX_VALUE / 1000;
        return fitsMillis ? duration.toMillis() + "ms" : duration.toString();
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
