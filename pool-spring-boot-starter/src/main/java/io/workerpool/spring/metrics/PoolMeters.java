package io.workerpool.spring.metrics;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.workerpool.Pool;
import io.workerpool.spring.Pools;

/** The meters of every pool, each tagged with the pool's name. */
final class PoolMeters implements MeterBinder {

    private final Pools pools;

    PoolMeters(Pools pools) {
        this.pools = pools;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (Pool pool : pools.all()) {
            Gauge.builder("pool.workers.running", pool, Pool::runningWorkers)
                    .description("Workers alive, busy or idle")
                    .tag("name", pool.name())
                    .register(registry);
            Gauge.builder("pool.queue.depth", pool, Pool::queueDepth)
                    .description("Tasks accepted and waiting to start")
                    .tag("name", pool.name())
                    .register(registry);
        }
    }
}
