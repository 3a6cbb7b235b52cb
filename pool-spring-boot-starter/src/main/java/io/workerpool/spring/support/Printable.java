package io.workerpool.spring.support;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Escapes control characters: messages quote the user's text, which must not forge log lines. */
public final class Printable {

    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Printable() {}

    /** Returns the text on one line, with an escape for each character that does not show. */
    public static String of(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\u%04x".formatted(found.group().codePointAt(0))));
    }
}
