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
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Adds the actuator endpoint {@code pools}, where the application exposes it. */
@AutoConfiguration(after = PoolAutoConfiguration.class)
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
@ConditionalOnBean(name = PoolAutoConfiguration.POOLS_BEAN)
@ConditionalOnAvailableEndpoint(PoolsEndpoint.class)
public final class PoolEndpointAutoConfiguration {

    @Bean
    PoolsEndpoint workerPoolEndpoint(
            Pools workerPools,
            ConfiguredPools workerPoolSettings,
            Steering workerPoolSteering,
            ObjectProvider<WaitTimes> waitTimes,
            ObjectProvider<StoredCalls> storedCalls,
            ObjectProvider<EndpointAccessResolver> access,
            Environment environment) {
        StoredCalls calls = storedCalls.getIfAvailable();
        return new PoolsEndpoint(
                workerPools,
                new PoolReport(workerPoolSettings, waitTimes.getIfAvailable(), calls),
                workerPoolSteering,
                calls,
                WriteAccess.isGranted(environment, access.getIfAvailable()));
    }

    @Bean
    WebOperations workerPoolWebOperations(PoolsEndpoint workerPoolEndpoint) {
        return new WebOperations(workerPoolEndpoint);
    }

    @Bean
    JmxOperations workerPoolJmxOperations(PoolsEndpoint workerPoolEndpoint) {
        return new JmxOperations(workerPoolEndpoint);
    }

    @Bean
    FieldsAdvisor workerPoolFieldsAdvisor() {
        return new FieldsAdvisor();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static final class OnWebFlux {

        @Bean
        RequestPathFilter workerPoolRequestPathFilter(ObjectProvider<PathMappedEndpoints> endpoints) {
            PathMappedEndpoints paths = endpoints.getIfAvailable();
            return new RequestPathFilter(paths == null ? null : paths.getPath(EndpointId.of(PoolsEndpoint.ID)));
        }
    }
}
