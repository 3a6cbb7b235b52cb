package io.workerpool.spring.config;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A mistake in the application's settings, beans or annotations, with what to change. It stops the start. */
public final class PoolSetupException extends RuntimeException {

    private static final long serialVersionUID = 1;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private final String problem;
    private final String remedy;

    /** Creates the exception from two texts of whole sentences. */
    public PoolSetupException(String problem, String remedy) {
        super(printable(problem + " " + remedy));
        this.problem = printable(problem);
        this.remedy = printable(remedy);
    }

    String problem() {
        return problem;
    }

    String remedy() {
        return remedy;
    }

    /** Escapes control characters: messages quote the user's text, which must not forge log lines. */
    static String printable(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\u%04x".formatted(found.group().codePointAt(0))));
    }
}
