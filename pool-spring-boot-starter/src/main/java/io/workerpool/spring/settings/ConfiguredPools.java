package io.workerpool.spring.settings;

import io.workerpool.Pool;
import io.workerpool.Retry;
import io.workerpool.spi.PoolHooks;
import io.workerpool.spring.support.PoolSetupException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;

/** The pools that the starter builds, with their settings. Any other pool is the application's own. */
public final class ConfiguredPools {

    private final Map<String, PoolSettings> byName;
    private final PoolSettings defaults;
    private final boolean hasOwnPools;

    /** Reads the settings, or throws a {@link PoolSetupException}. */
    public ConfiguredPools(Environment environment, boolean hasOwnPools) {
        SettingsReader reader = new SettingsReader(environment);
        Map<String, PoolSettings> instances = reader.instances();
        this.byName = instances.isEmpty() && !hasOwnPools
                ? Map.of(Names.DEFAULT_POOL, reader.settingsOf(Names.DEFAULT_POOL))
                : Collections.unmodifiableMap(instances);
        this.defaults = reader.defaults();
        this.hasOwnPools = hasOwnPools;
    }

    /**
     * Returns what a start with the environment as it now is would build.
     *
     * @throws PoolSetupException if that start would fail
     */
    public ConfiguredPools readAgain(Environment environment) {
        return new ConfiguredPools(environment, hasOwnPools);
    }

    /** Returns the settings of the pool with that name, in any spelling, or null if none is configured. */
    public @Nullable PoolSettings find(String name) {
        PoolSettings exact = byName.get(name);
        if (exact != null) {
            return exact;
        }
        return byName.keySet().stream()
                .filter(other -> Names.same(other, name))
                .findFirst()
                .map(byName::get)
                .orElse(null);
    }

    /** Returns how the pool's durable calls are retried. An own pool that does not retry counts as not saying. */
    public Retry durableRetry(Pool pool) {
        PoolSettings settings = byName.get(pool.name());
        if (settings != null) {
            return settings.retry().durable();
        }
        return PoolHooks.of(pool)
                .map(PoolHooks::retry)
                .filter(own -> own.maxAttempts() > 1)
                .orElseGet(() -> new PoolSettings.Retries(null, null, null).durable());
    }

    /** Returns whether the pool sets a queue or a run timeout. */
    public static boolean hasTimeout(Pool pool) {
        return PoolHooks.of(pool).map(PoolHooks::hasTaskTimeout).orElse(false);
    }

    /** Returns whether the submitter's context goes with the pool's tasks. */
    public boolean propagatesContext(Pool pool) {
        return settingsOf(pool).propagateContext();
    }

    /** Returns the settings that the starter applies to the pool from outside, by key. */
    public Map<String, Object> starterSettings(Pool pool) {
        PoolSettings settings = settingsOf(pool);
        Map<String, Object> byKey = new LinkedHashMap<>();
        byKey.put(Setting.SHUTDOWN_TIMEOUT.key(), settings.shutdownTimeout());
        byKey.put(Setting.PROPAGATE_CONTEXT.key(), settings.propagateContext());
        return byKey;
    }

    /** Returns the settings of each pool to build. */
    public Map<String, PoolSettings> byName() {
        return byName;
    }

    /** Returns the pool's settings, which for an own pool are the defaults. */
    public PoolSettings settingsOf(Pool pool) {
        return byName.getOrDefault(pool.name(), defaults);
    }
}
