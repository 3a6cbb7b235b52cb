package io.workerpool.spring.settings;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The keys allowed under {@code pool.defaults} and under each pool. */
public enum Setting {
    CAPACITY,
    QUEUE_CAPACITY,
    SUBMIT_TIMEOUT,
    MIN_WORKERS,
    IDLE_TIMEOUT,
    SHUTDOWN_TIMEOUT,
    PROPAGATE_CONTEXT,
    THREADS,
    QUEUE_TIMEOUT,
    RUN_TIMEOUT,
    STUCK_AFTER,
    RETRY_ATTEMPTS("retry.attempts"),
    RETRY_DELAY("retry.delay"),
    RETRY_MAX_DELAY("retry.max-delay"),
    RATE_LIMIT_STARTS("rate-limit.starts"),
    RATE_LIMIT_PERIOD("rate-limit.period");

    private final String key;

    Setting() {
        this.key = name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    Setting(String key) {
        this.key = key;
    }

    /** Returns the key as the manual spells it. */
    public String key() {
        return key;
    }

    /** Finds the setting that these words spell, as {@code [queue, capacity]} and {@code [queueCapacity]} do. */
    static Optional<Setting> spelt(List<String> words) {
        String spelling = String.join("", words);
        return Arrays.stream(values())
                .filter(setting -> Names.same(setting.key(), spelling))
                .findFirst();
    }

    static String allKeys() {
        return Arrays.stream(values()).map(Setting::key).collect(joining(", "));
    }
}
