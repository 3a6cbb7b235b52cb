package io.workerpool.spring.settings;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.regex.Pattern;
import org.springframework.util.StringUtils;

/** The spellings of a pool's or a setting's name. */
public final class Names {

    /** The pool that exists when no other does, and that an annotation without a name means. */
    public static final String DEFAULT_POOL = "default";

    private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}\\p{N}]+");

    private Names() {}

    /** Returns whether two spellings are one name. As in Boot, case and separators do not count. */
    public static boolean same(String first, String second) {
        return uniform(first).equals(uniform(second));
    }

    /** Returns what all spellings of a name have in common. */
    public static String uniform(String name) {
        return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }

    /** Returns {@code orderEventsPool} for {@code order-events}. */
    public static String ofBean(String pool) {
        String words = SEPARATORS
                .splitAsStream(pool)
                .map(word -> word.equals(word.toUpperCase(Locale.ROOT)) ? word.toLowerCase(Locale.ROOT) : word)
                .map(StringUtils::capitalize)
                .collect(joining());
        return StringUtils.uncapitalize(words) + "Pool";
    }
}
