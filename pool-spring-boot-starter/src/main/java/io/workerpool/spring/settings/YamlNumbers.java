package io.workerpool.spring.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertyResolver;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.PropertySourcesPropertyResolver;
import org.springframework.core.io.Resource;
import org.springframework.util.StringUtils;

/**
 * Recovers a number's text from its file. YAML reads {@code 020} and {@code 0x10} as 16 and {@code 1:30} as 90, and Boot
 * keeps only the result and its position.
 */
final class YamlNumbers {

    /** A value's position is that of its anchor or tag, if it has one. */
    private static final Pattern NUMBER = Pattern.compile("(?:[&!]\\S+\\s+)*([+-]?[0-9][\\w:.+-]*)");

    private YamlNumbers() {}

    /** Returns the value as text. A number that was not written in plain decimal keeps its spelling. */
    static String asWritten(Object value, @Nullable Origin origin) {
        Matcher number = NUMBER.matcher(value instanceof Number ? textAt(origin) : "");
        // YAML's 1_000 can mean only one thing.
        return number.lookingAt() && !Numbers.isDecimal(number.group(1).replace("_", ""))
                ? number.group(1)
                : value.toString();
    }

    /** Returns a resolver that fills placeholders as the environment does, but with numbers as they were written. */
    static PropertyResolver resolverOf(Environment environment) {
        MutablePropertySources sources = new MutablePropertySources();
        for (PropertySource<?> original : ((ConfigurableEnvironment) environment).getPropertySources()) {
            sources.addLast(new PropertySource<Object>(original.getName()) {
                @Override
                public @Nullable Object getProperty(String key) {
                    Object value = original.getProperty(key);
                    return value instanceof Number ? asWritten(value, OriginLookup.getOrigin(original, key)) : value;
                }
            });
        }
        return new PropertySourcesPropertyResolver(sources);
    }

    /** Returns the rest of the line from that position, or nothing if it is not in a local file. */
    private static String textAt(@Nullable Origin origin) {
        if (origin instanceof PropertySourceOrigin inSource) {
            return textAt(inSource.getOrigin());
        }
        if (!(origin instanceof TextResourceOrigin inFile)) {
            return "";
        }
        Resource file = inFile.getResource();
        TextResourceOrigin.Location position = inFile.getLocation();
        try {
            if (file == null
                    || position == null
                    || StringUtils.hasLength(file.getURL().getHost())) {
                return "";
            }
            // YAML does not count a byte-order mark as a column.
            String line =
                    file.getContentAsString(UTF_8).replaceFirst("^\uFEFF", "").split("\\R", -1)[position.getLine()];
            return line.substring(line.offsetByCodePoints(0, position.getColumn()));
        } catch (IOException | IndexOutOfBoundsException changedOrGone) {
            return "";
        }
    }
}
