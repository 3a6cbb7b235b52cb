package io.workerpool.spring.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.workerpool.Pool;
import java.util.LinkedHashMap;
import java.util.Map;

/** One pool's meters in each registry. {@link PoolMeters} orders the changes. */
final class MeteredPool {

    private final Pool pool;
    private final TaskTimers timers = new TaskTimers();
    private final Map<MeterRegistry, MeterSet> sets = new LinkedHashMap<>();

    MeteredPool(Pool pool) {
        this.pool = pool;
    }

    TaskTimers timers() {
        return timers;
    }

    void join(MeterRegistry registry) {
        sets.put(registry, new MeterSet(pool, registry));
        timers.recordTo(sets.values());
    }

    void leave(MeterRegistry registry) {
        MeterSet set = sets.remove(registry);
        if (set != null) {
            timers.recordTo(sets.values());
            set.remove();
        }
    }
}
