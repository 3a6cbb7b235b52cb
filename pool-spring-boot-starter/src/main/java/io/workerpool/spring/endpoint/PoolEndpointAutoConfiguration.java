package io.workerpool.spring.endpoint;

import io.workerpool.spring.Pools;
import io.workerpool.spring.config.PoolAutoConfiguration;
import io.workerpool.spring.config.Steering;
import io.workerpool.spring.contract.StoredCalls;
import io.workerpool.spring.contract.WaitTimes;
import io.workerpool.spring.settings.ConfiguredPools;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Adds the actuator endpoint {@code pools}, where the application exposes it. */
@AutoConfiguration(after = PoolAutoConfiguration.class)
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
@ConditionalOnBean(name = PoolAutoConfiguration.POOLS_BEAN)
public final class PoolEndpointAutoConfiguration {

    @Bean
    @ConditionalOnAvailableEndpoint
    PoolsEndpoint workerPoolEndpoint(
            Pools pools,
            ConfiguredPools configured,
            Steering steering,
            ObjectProvider<WaitTimes> waitTimes,
            ObjectProvider<StoredCalls> storedCalls,
            ObjectProvider<EndpointAccessResolver> access,
            Environment environment) {
        StoredCalls calls = storedCalls.getIfAvailable();
        return new PoolsEndpoint(
                pools,
                new PoolReport(configured, waitTimes.getIfAvailable(), calls),
                steering,
                calls,
                WriteAccess.isGranted(environment, access.getIfAvailable()));
    }

    @Bean
    @ConditionalOnAvailableEndpoint
    WebOperations workerPoolWebOperations(PoolsEndpoint endpoint) {
        return new WebOperations(endpoint);
    }

    @Bean
    @ConditionalOnAvailableEndpoint
    JmxOperations workerPoolJmxOperations(PoolsEndpoint endpoint) {
        return new JmxOperations(endpoint);
    }

    @Bean
    @ConditionalOnAvailableEndpoint(PoolsEndpoint.class)
    FieldsAdvisor workerPoolFieldsAdvisor() {
        return new FieldsAdvisor();
    }
}
