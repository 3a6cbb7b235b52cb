package io.workerpool.spring.config;

import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.core.env.Environment;
import org.springframework.util.NumberUtils;

/**
 * Parses what is set for one pool, or for the defaults. It is stricter than Boot's conversions, which read 2.5 as 2
 * and 30 as 30 ms. An empty value, such as {@code ${SIZE:}} gives, counts as not set.
 */
final class SettingValues {

    private static final Pattern WITHOUT_UNIT = Pattern.compile("[+-]?\\d+");

    private final Map<Setting, Entry> entries;
    private final Environment environment;

    SettingValues(Map<Setting, Entry> entries, Environment environment) {
        this.entries = entries;
        this.environment = environment;
    }

    int count(Setting setting, int least, int inherited) {
        Entry entry = entry(setting);
        if (entry == null) {
            return inherited;
        }
        String allowed = "a whole number of at least " + least + " (and at most " + Integer.MAX_VALUE + ")";
        int count;
        try {
            count = NumberUtils.parseNumber(text(entry), Integer.class);
        } catch (IllegalArgumentException notANumber) {
            throw invalid(entry, allowed);
        }
        if (count < least) {
            throw invalid(entry, allowed);
        }
        return count;
    }

    Duration duration(Setting setting, Duration inherited) {
        Entry entry = entry(setting);
        return entry == null ? inherited : parseDuration(entry, "");
    }

    boolean flag(Setting setting, boolean inherited) {
        Entry entry = entry(setting);
        if (entry == null) {
            return inherited;
        }
        try {
            return Boolean.TRUE.equals(
                    DefaultConversionService.getSharedInstance().convert(text(entry), Boolean.class));
        } catch (ConversionException notAFlag) {
            throw invalid(entry, "true or false");
        }
    }

    /** Reads a duration that may be {@code none}, so that one pool can lift a limit that the defaults set. */
    @Nullable
    Duration limit(Setting setting, @Nullable Duration inherited) {
        Entry entry = entry(setting);
        if (entry == null) {
            return inherited;
        }
        return text(entry).equalsIgnoreCase("none") ? null : parseDuration(entry, ", or to none");
    }

    @Nullable
    Entry entry(Setting setting) {
        Entry entry = entries.get(setting);
        return entry == null || text(entry).isEmpty() ? null : entry;
    }

    private Duration parseDuration(Entry entry, String alternative) {
        String allowed = "0 or to a positive duration with a unit, such as 500ms, 30s or 5m" + alternative;
        String text = text(entry);
        Duration duration;
        try {
            duration = DurationStyle.detectAndParse(text);
        } catch (IllegalArgumentException notADuration) {
            throw invalid(entry, allowed);
        }
        if (duration.isNegative()
                || (!duration.isZero() && WITHOUT_UNIT.matcher(text).matches())) {
            throw invalid(entry, allowed);
        }
        return duration;
    }

    private String text(Entry entry) {
        try {
            return environment.resolveRequiredPlaceholders(entry.text()).strip();
        } catch (IllegalArgumentException unresolved) {
            throw new PoolSetupException(
                    "Setting " + entry.describe() + " cannot be read: " + unresolved.getMessage() + ".",
                    "Define that property, or give the placeholder a default.");
        }
    }

    private PoolSetupException invalid(Entry entry, String allowed) {
        return new PoolSetupException(
                "Setting " + entry.describe() + " cannot be '" + text(entry) + "'.", "Set it to " + allowed + ".");
    }
}
