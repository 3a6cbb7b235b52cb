package io.workerpool.spring.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;

/**
 * Works out which pools are configured, and each one's settings.
 *
 * <p>Boot's {@code Binder} cannot do this. Bound to a map, {@code POOL_INSTANCES_ORDER_EVENTS_CAPACITY} makes a second
 * pool named {@code order}, and a misspelt variable passes unseen.
 */
final class SettingsReader {

    private final Environment environment;
    private final SettingSources sources;
    private final Map<String, String> namesByUniformName = new TreeMap<>();
    private final Map<Entry, PoolKey> keys = new HashMap<>();
    private final SettingValues defaultValues;
    private final PoolSettings defaults;

    SettingsReader(Environment environment) {
        this.environment = environment;
        this.sources = new SettingSources(environment);
        this.defaultValues =
                new SettingValues(sources.winners("pool.defaults", SettingsReader::defaultSettingOf), environment);
        this.defaults = PoolSettings.BUILT_IN.with(defaultValues);
        declarePools();
    }

    /** Returns the pools under {@code pool.instances}, by name. */
    Map<String, PoolSettings> instances() {
        Map<String, PoolSettings> instances = new LinkedHashMap<>();
        namesByUniformName.values().forEach(name -> instances.put(name, settingsOf(name)));
        return instances;
    }

    PoolSettings defaults() {
        return defaults;
    }

    PoolSettings settingsOf(String pool) {
        SettingValues values = new SettingValues(
                sources.winners("pool.instances." + pool, entry -> settingOf(entry, pool)), environment);
        PoolSettings settings = defaults.with(values);
        if (settings.minWorkers() > settings.capacity()) {
            throw new PoolSetupException(
                    "Pool '%s' has min-workers %d, from %s, above its capacity of %d, from %s."
                            .formatted(
                                    pool,
                                    settings.minWorkers(),
                                    origin(Setting.MIN_WORKERS, values),
                                    settings.capacity(),
                                    origin(Setting.CAPACITY, values)),
                    "Set min-workers to at most " + settings.capacity() + ", or raise the capacity.");
        }
        return settings;
    }

    // The first key to mention a pool spells its name. Files go before variables and weak sources before strong ones,
    // so that an override never renames a pool. Ambiguous variables go last, when the other pools are known.
    private void declarePools() {
        List<Entry> entries = new ArrayList<>(sources.entries());
        entries.removeIf(Entry::isDefault);
        Collections.reverse(entries);
        entries.sort(Comparator.comparing(Entry::isVariable)
                .thenComparingInt(entry -> PoolKey.readings(entry).size()));
        for (Entry entry : entries) {
            PoolKey key = PoolKey.of(entry, namesByUniformName.keySet());
            keys.put(entry, key);
            namesByUniformName.putIfAbsent(Names.uniform(key.pool()), key.pool());
        }
    }

    private @Nullable Setting settingOf(Entry entry, String pool) {
        PoolKey key = keys.get(entry);
        return key != null && Names.same(key.pool(), pool) ? key.setting() : null;
    }

    private static @Nullable Setting defaultSettingOf(Entry entry) {
        return entry.isDefault() ? Setting.spelt(entry.words()).orElseThrow(() -> PoolKey.unknownSetting(entry)) : null;
    }

    private String origin(Setting setting, SettingValues values) {
        Entry own = values.entry(setting);
        Entry entry = own != null ? own : defaultValues.entry(setting);
        return entry != null ? entry.describe() : "the built-in default";
    }
}
