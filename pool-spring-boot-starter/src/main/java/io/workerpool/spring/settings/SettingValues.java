package io.workerpool.spring.settings;

import io.workerpool.Threads;
import io.workerpool.spring.support.PoolSetupException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.core.env.Environment;

/**
 * Parses what is set for one pool, or for the defaults. It is stricter than Boot's conversions, which read 2.5 as 2
 * and 30 as 30 ms. An empty value, such as {@code ${SIZE:}} gives, counts as not set.
 */
final class SettingValues {

    private static final String POSITIVE_DURATION = "a positive duration with a unit, such as 500ms, 30s or 5m";
    private static final int JAVA = Runtime.version().feature();
    private static final boolean HAS_VIRTUAL_THREADS = JAVA >= 21;

    private final Map<Setting, Entry> entries;
    private final Environment environment;

    SettingValues(Map<Setting, Entry> entries, Environment environment) {
        this.entries = entries;
        this.environment = environment;
    }

    int count(Setting setting, int least, int inherited) {
        Entry entry = entry(setting);
        return entry == null ? inherited : parseCount(entry, least, "");
    }

    @Nullable
    Integer optionalCount(Setting setting, @Nullable Integer inherited) {
        Entry entry = entry(setting);
        return entry == null ? inherited : Integer.valueOf(parseCount(entry, 1, ""));
    }

    @Nullable
    Integer countOrNone(Setting setting, @Nullable Integer inherited) {
        Entry entry = entry(setting);
        if (entry == null) {
            return inherited;
        }
        return text(entry).equalsIgnoreCase("none") ? null : parseCount(entry, 1, ", or to none");
    }

    Duration duration(Setting setting, Duration inherited) {
        Entry entry = entry(setting);
        return entry == null ? inherited : parseDuration(entry, "");
    }

    @Nullable
    Duration optionalDuration(Setting setting, @Nullable Duration inherited) {
        Entry entry = entry(setting);
        return entry == null ? inherited : parseDuration(entry, "");
    }

    Duration positiveDuration(Setting setting, Duration inherited) {
        Entry entry = entry(setting);
        if (entry == null) {
            return inherited;
        }
        return Durations.parse(text(entry))
                .filter(duration -> !duration.isZero())
                .orElseThrow(() -> invalid(entry, POSITIVE_DURATION));
    }

    Duration timeout(Setting setting, Duration inherited) {
        Entry entry = entry(setting);
        if (entry == null) {
            return inherited;
        }
        return Durations.parseTimeout(text(entry)).orElseThrow(() -> invalid(entry, Durations.TIMEOUTS));
    }

    Threads threads(Setting setting, Threads inherited) {
        Entry entry = entry(setting);
        if (entry == null) {
            return inherited;
        }
        if (text(entry).equalsIgnoreCase("platform")) {
            return Threads.PLATFORM;
        }
        if (!text(entry).equalsIgnoreCase("virtual")) {
            throw invalid(entry, "platform or virtual");
        }
        if (!HAS_VIRTUAL_THREADS) {
            throw invalid(entry, "platform: virtual threads need Java 21 or later, and this is Java " + JAVA);
        }
        return Threads.VIRTUAL;
    }

    /** Decides as Boot's {@code Threading} does, which is in another package in Boot 3 than in Boot 4. */
    Threads threadsOfBoot() {
        return HAS_VIRTUAL_THREADS && environment.getProperty("spring.threads.virtual.enabled", Boolean.class, false)
                ? Threads.VIRTUAL
                : Threads.PLATFORM;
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

    private int parseCount(Entry entry, int least, String alternative) {
        String allowed = "a whole number of at least " + least + " (and at most " + Integer.MAX_VALUE + ") "
                + Numbers.SPELLING + alternative;
        return Numbers.parse(text(entry)).filter(count -> count >= least).orElseThrow(() -> invalid(entry, allowed));
    }

    private Duration parseDuration(Entry entry, String alternative) {
        return Durations.parse(text(entry))
                .orElseThrow(() -> invalid(entry, "0 or to " + POSITIVE_DURATION + alternative));
    }

    private String text(Entry entry) {
        return entry.resolvedText(environment);
    }

    private PoolSetupException invalid(Entry entry, String allowed) {
        return entry.invalid(text(entry), allowed);
    }
}
