package io.workerpool.spring.config;

import io.workerpool.Pool;
import java.util.LinkedHashMap;
import java.util.Map;

/** The pools that the starter builds, with their settings. Any other pool is the application's own. */
public final class ConfiguredPools {

    private final Map<String, PoolSettings> byName;
    private final PoolSettings defaults;

    ConfiguredPools(Map<String, PoolSettings> byName, PoolSettings defaults) {
        this.byName = Map.copyOf(byName);
        this.defaults = defaults;
    }

    /** Returns false only if the pool is known to set no timeout. An own pool does not tell. */
    public boolean mayTimeOut(Pool pool) {
        PoolSettings settings = byName.get(pool.name());
        return settings == null
                || !settings.queueTimeout().isZero()
                || !settings.runTimeout().isZero();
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

    PoolSettings settingsOf(Pool pool) {
        return byName.getOrDefault(pool.name(), defaults);
    }
}
