package io.workerpool.spring.refresh;

import io.workerpool.spring.Pools;
import io.workerpool.spring.config.PoolAutoConfiguration;
import io.workerpool.spring.config.Steering;
import io.workerpool.spring.settings.ConfiguredPools;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Resizes the pools when their configuration is refreshed, if Spring Cloud Context is present. */
@AutoConfiguration(after = PoolAutoConfiguration.class)
@ConditionalOnClass(EnvironmentChangeEvent.class)
@ConditionalOnBean(name = PoolAutoConfiguration.POOLS_BEAN)
public final class PoolRefreshAutoConfiguration {

    @Bean
    PoolRefresher workerPoolRefresher(
            Pools workerPools,
            ConfiguredPools workerPoolSettings,
            Steering workerPoolSteering,
            Environment environment) {
        return new PoolRefresher(workerPools, workerPoolSettings, workerPoolSteering, environment);
    }
}
