package io.workerpool.spring.settings;

import io.workerpool.spring.support.PoolSetupException;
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
        this.defaults = PoolSettings.builtIn(defaultValues.threadsOfBoot()).with(defaultValues);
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
        checkMinWorkers(pool, settings, values);
        checkDelays(pool, settings, values);
        checkPeriod(pool, values);
        return settings;
    }

    private void checkMinWorkers(String pool, PoolSettings settings, SettingValues values) {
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
    }

    private void checkDelays(String pool, PoolSettings settings, SettingValues values) {
        if (settings.retry().hasDelayAboveMaxDelay()) {
            throw new PoolSetupException(
                    "Pool '%s' has a retry.delay, from %s, above its retry.max-delay, from %s."
                            .formatted(
                                    pool, origin(Setting.RETRY_DELAY, values), origin(Setting.RETRY_MAX_DELAY, values)),
                    "Set retry.delay to at most retry.max-delay, or raise that.");
        }
    }

    // A period alone looks like a limit and is none. One in the defaults may be meant for the pools that set starts.
    private void checkPeriod(String pool, SettingValues values) {
        if (entry(Setting.RATE_LIMIT_PERIOD, values) == null || entry(Setting.RATE_LIMIT_STARTS, values) != null) {
            return;
        }
        if (values.entry(Setting.RATE_LIMIT_PERIOD) != null
                || keys.values().stream().noneMatch(key -> key.setting() == Setting.RATE_LIMIT_STARTS)) {
            throw new PoolSetupException(
                    "Pool '%s' has a rate-limit.period, from %s, but no rate-limit.starts."
                            .formatted(pool, origin(Setting.RATE_LIMIT_PERIOD, values)),
                    "Set rate-limit.starts to a whole number or to none, or remove the period.");
        }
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

    private @Nullable Entry entry(Setting setting, SettingValues values) {
        Entry own = values.entry(setting);
        return own != null ? own : defaultValues.entry(setting);
    }

    private String origin(Setting setting, SettingValues values) {
        Entry entry = entry(setting, values);
        return entry != null ? entry.describe() : "the built-in default";
    }
}
