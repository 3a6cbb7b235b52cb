package io.workerpool.spring.metrics;

import io.micrometer.core.instrument.binder.MeterBinder;
import io.workerpool.spring.Pools;
import io.workerpool.spring.config.PoolAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Gives every pool its meters, as a binder that Boot applies to the application's registries. */
@AutoConfiguration(after = PoolAutoConfiguration.class)
@ConditionalOnClass(MeterBinder.class)
@ConditionalOnBean(Pools.class)
public final class PoolMetricsAutoConfiguration {

    @Bean
    PoolMeters workerPoolMeters(Pools pools) {
        return new PoolMeters(pools);
    }
}
