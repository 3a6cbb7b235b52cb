package io.workerpool.spring.refresh;

import io.workerpool.Pool;
import io.workerpool.spring.Pools;
import io.workerpool.spring.config.Change;
import io.workerpool.spring.config.Steering;
import io.workerpool.spring.settings.ConfiguredPools;
import io.workerpool.spring.settings.PoolSettings;
import io.workerpool.spring.support.PoolSetupException;
import io.workerpool.spring.support.Printable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.core.env.Environment;

/**
 * Applies each size whose configured value has changed, and names the changes that need a restart. It compares with
 * the earlier configuration and not with the pool, so an operator's resize outlasts a refresh about something else.
 */
final class PoolRefresher implements ApplicationListener<EnvironmentChangeEvent> {

    private static final Log LOG = LogFactory.getLog(PoolRefresher.class);

    private final Pools pools;
    private final ConfiguredPools atStart;
    private final Steering steering;
    private final Environment environment;
    private final Map<String, PoolSettings> lastApplied = new HashMap<>();

    PoolRefresher(Pools pools, ConfiguredPools atStart, Steering steering, Environment environment) {
        this.pools = pools;
        this.atStart = atStart;
        this.steering = steering;
        this.environment = environment;
    }

    // The event's keys are no guide: a size may come from a placeholder under any name.
    @Override
    public synchronized void onApplicationEvent(EnvironmentChangeEvent event) {
        ConfiguredPools now;
        try {
            now = atStart.readAgain(environment);
        } catch (PoolSetupException mistake) {
            LOG.error("The refresh changed no pool, and a restart would fail. " + mistake.getMessage());
            return;
        }
        pools.all().forEach(pool -> refresh(pool, now));
        now.byName().keySet().stream()
                .filter(name -> atStart.find(name) == null)
                .forEach(name -> warn(name, "is new in the configuration, and needs a restart"));
    }

    private void refresh(Pool pool, ConfiguredPools now) {
        PoolSettings first = atStart.find(pool.name());
        PoolSettings wanted = now.find(pool.name());
        if (first == null) {
            warnOfFixedSettings(pool, atStart.starterSettings(pool), now.starterSettings(pool));
        } else if (wanted == null) {
            warn(pool.name(), "is no longer in the configuration, and runs as it is until a restart");
        } else {
            resize(pool, lastApplied.getOrDefault(pool.name(), first), wanted);
            warnOfFixedSettings(pool, first.fixedSettings(), wanted.fixedSettings());
        }
    }

    private void resize(Pool pool, PoolSettings last, PoolSettings wanted) {
        Integer capacity = wanted.capacity() == last.capacity() ? null : wanted.capacity();
        Integer queueCapacity = wanted.queueCapacity() == last.queueCapacity() ? null : wanted.queueCapacity();
        if (capacity == null && queueCapacity == null) {
            return;
        }
        try {
            steering.apply(pool, new Change(capacity, queueCapacity, null), "by a configuration refresh");
            lastApplied.put(pool.name(), wanted);
        } catch (IllegalArgumentException refused) {
            LOG.error("The refresh left a pool's sizes as they were: " + refused.getMessage());
        }
    }

    private static void warnOfFixedSettings(Pool pool, Map<String, Object> inForce, Map<String, Object> wanted) {
        List<String> changed = inForce.entrySet().stream()
                .filter(setting -> !setting.getValue().equals(wanted.get(setting.getKey())))
                .map(Map.Entry::getKey)
                .toList();
        if (!changed.isEmpty()) {
            warn(pool.name(), "needs a restart to apply " + String.join(", ", changed));
        }
    }

    private static void warn(String pool, String predicate) {
        LOG.warn(Printable.of("Pool '" + pool + "' " + predicate));
    }
}
