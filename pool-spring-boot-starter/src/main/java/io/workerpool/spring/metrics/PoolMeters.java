package io.workerpool.spring.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.workerpool.Pool;
import io.workerpool.spring.config.PoolExtension;
import io.workerpool.spring.contract.WaitTimes;
import io.workerpool.spring.settings.PoolSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Puts every live pool's meters in every registry, whichever of the two comes first. */
final class PoolMeters implements PoolExtension, MeterBinder, WaitTimes {

    // Changed under the lock. It also keeps the pools reachable, which Micrometer's meters hold only weakly.
    private final Map<String, MeteredPool> pools = new ConcurrentHashMap<>();

    // None of them is inside another, or Micrometer would warn of each gauge that is registered twice there.
    private final List<MeterRegistry> registries = new ArrayList<>();

    @Override
    public void applyTo(Pool pool, PoolSettings settings) {
        MeteredPool metered = new MeteredPool(pool);
        if (add(pool.name(), metered)) {
            pool.addInterceptor(metered.timers());
            pool.onTermination(() -> remove(pool.name(), metered));
        }
    }

    @Override
    public synchronized void bindTo(MeterRegistry registry) {
        if (registries.stream().anyMatch(known -> Registries.includes(known, registry))) {
            return;
        }
        for (MeterRegistry known : List.copyOf(registries)) {
            if (Registries.includes(registry, known)) {
                registries.remove(known);
                pools.values().forEach(pool -> pool.leave(known));
            }
        }
        registries.add(registry);
        pools.values().forEach(pool -> pool.join(registry));
    }

    @Override
    public Optional<Total> of(Pool pool) {
        // By name, since the caller may have a proxy of the pool.
        return Optional.ofNullable(pools.get(pool.name()))
                .flatMap(metered -> metered.timers().totalWait());
    }

    /** Prototype beans can share a name. The meters then stay with the first, and are not removed by the others. */
    private synchronized boolean add(String name, MeteredPool pool) {
        if (pools.putIfAbsent(name, pool) != null) {
            return false;
        }
        registries.forEach(pool::join);
        return true;
    }

    private synchronized void remove(String name, MeteredPool pool) {
        pools.remove(name);
        registries.forEach(pool::leave);
    }
}
