package io.workerpool.spring.metrics;

import io.micrometer.core.instrument.binder.MeterBinder;
import io.workerpool.spring.config.PoolAutoConfiguration;
import io.workerpool.spring.contract.StoredCalls;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;

/** Gives every pool its meters, as a binder that Boot applies to the application's registries. */
@AutoConfiguration(
        after = PoolAutoConfiguration.class,
        afterName = "io.workerpool.spring.durable.PoolDurableAutoConfiguration")
@ConditionalOnClass(MeterBinder.class)
@ConditionalOnBean(name = PoolAutoConfiguration.POOLS_BEAN)
public final class PoolMetricsAutoConfiguration {

    private PoolMetricsAutoConfiguration() {}

    // Needs no bean, since it is made with the first pool: a registry made that early could miss Boot's filters.
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static PoolMeters workerPoolMeters() {
        return new PoolMeters();
    }

    @Bean
    @ConditionalOnBean(name = StoredCalls.BEAN)
    static DurableMeters workerPoolDurableMeters(StoredCalls workerPoolStore) {
        return new DurableMeters(workerPoolStore);
    }
}
