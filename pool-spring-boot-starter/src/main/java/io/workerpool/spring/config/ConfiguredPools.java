package io.workerpool.spring.config;

import io.workerpool.Pool;
import java.util.Map;

/** The pools that the starter builds, with their settings. Any other pool is the application's own. */
public final class ConfiguredPools {

    private final Map<String, PoolSettings> byName;
    private final PoolSettings defaults;

    ConfiguredPools(Map<String, PoolSettings> byName, PoolSettings defaults) {
        this.byName = Map.copyOf(byName);
        this.defaults = defaults;
    }

    /** Returns whether the starter built the pool, whose failure handler then knows {@link SelfReportingFailure}. */
    public boolean contains(Pool pool) {
        return byName.containsKey(pool.name());
    }

    PoolSettings settingsOf(Pool pool) {
        return byName.getOrDefault(pool.name(), defaults);
    }
}
