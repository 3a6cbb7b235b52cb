package io.workerpool.spring.settings;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The one spelling of a whole number. Spring's parser would also read {@code #10} as 16, and {@code 1 0} as 10. A
 * leading zero is refused because {@code 020} is 16 in YAML and 20 in a properties file.
 */
public final class Numbers {

    /** What {@link #parse} takes, worded for a message. */
    public static final String SPELLING = "in decimal digits with no leading zero";

    private static final Pattern DECIMAL = Pattern.compile("[+-]?(0|[1-9][0-9]*)");

    private Numbers() {}

    /** Reads ASCII decimal digits with an optional sign, if they fit an {@code int}. */
    public static Optional<Integer> parse(String text) {
        try {
            return isDecimal(text) ? Optional.of(Integer.valueOf(text)) : Optional.empty();
        } catch (NumberFormatException tooLarge) {
            return Optional.empty();
        }
    }

    static boolean isDecimal(String text) {
        return DECIMAL.matcher(text).matches();
    }
}
