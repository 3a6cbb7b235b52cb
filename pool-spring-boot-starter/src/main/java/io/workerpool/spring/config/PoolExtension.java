package io.workerpool.spring.config;

import io.workerpool.Pool;
import io.workerpool.spring.settings.PoolSettings;

/** A part of the starter that adds something to every pool, configured or the application's own. */
@FunctionalInterface
public interface PoolExtension {

    /** Called once for each pool, before any bean can use it. For an own pool the settings are the defaults. */
    void applyTo(Pool pool, PoolSettings settings);
}
