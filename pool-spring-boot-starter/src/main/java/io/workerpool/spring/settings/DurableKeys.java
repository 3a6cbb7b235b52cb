package io.workerpool.spring.settings;

import io.workerpool.spring.support.PoolSetupException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.core.env.Environment;

/** The keys under {@code pool.durable}, in the same spellings as a pool's, and with the same kind of message. */
public final class DurableKeys {

    private final Environment environment;
    private final Map<String, Entry> winners = new HashMap<>();

    /** Throws a {@link PoolSetupException} for a key that is not among the {@code known} ones. */
    public DurableKeys(Environment environment, List<String> known) {
        this.environment = environment;
        for (Entry entry : SettingSources.entriesUnder(Entry.DURABLE, known, environment)) {
            String key = known.stream()
                    .filter(candidate -> Names.same(candidate, String.join("-", entry.words())))
                    .findFirst()
                    .orElseThrow(() -> new PoolSetupException(
                            "Key " + entry.describe() + " is not a setting of durable calls.",
                            "Correct or remove it. The settings are " + String.join(", ", known) + "."));
            winners.putIfAbsent(key, entry);
        }
    }

    /**
     * Returns the key's value, or {@code otherwise} if it is unset or empty.
     *
     * @param parser gives nothing for a text that is not {@code allowed}
     */
    public <T> T read(String key, T otherwise, Function<String, Optional<T>> parser, String allowed) {
        Entry entry = winners.get(key);
        if (entry == null) {
            return otherwise;
        }
        String text = entry.resolvedText(environment);
        if (text.isEmpty()) {
            return otherwise;
        }
        return parser.apply(text).orElseThrow(() -> entry.invalid(text, allowed));
    }
}
