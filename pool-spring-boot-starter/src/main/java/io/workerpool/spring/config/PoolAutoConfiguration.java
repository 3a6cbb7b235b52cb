package io.workerpool.spring.config;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Makes a bean of each configured pool, and the {@link io.workerpool.spring.Pools} bean. */
@AutoConfiguration
public final class PoolAutoConfiguration {

    /** Conditions ask for this bean by name, since asking by type goes through all of the application's beans. */
    public static final String POOLS_BEAN = "workerPools";

    // Bean names in the starter begin with "workerPool", to keep clear of the application's own. Parameters bear
    // those names too, which spares Spring the same search.
    @Bean
    static PoolRegistrar workerPoolRegistrar(ConfigurableApplicationContext context) {
        return new PoolRegistrar(context);
    }

    @Bean(POOLS_BEAN)
    PoolDirectory workerPools(ListableBeanFactory beanFactory) {
        return new PoolDirectory(beanFactory);
    }

    @Bean
    Steering workerPoolSteering() {
        return new Steering();
    }
}
