package io.workerpool.spring.advice;

import io.workerpool.spring.Pools;
import io.workerpool.spring.config.PoolAutoConfiguration;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Makes {@link io.workerpool.spring.PooledAsync} work, and checks its uses at start-up. */
@AutoConfiguration(after = PoolAutoConfiguration.class)
@ConditionalOnBean(name = PoolAutoConfiguration.POOLS_BEAN)
@Import(PooledAsyncAutoConfiguration.ProxyCreatorRegistrar.class)
public final class PooledAsyncAutoConfiguration {

    private PooledAsyncAutoConfiguration() {}

    @Bean(RouteResolver.BEAN)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static RouteResolver workerPoolResolver(ObjectProvider<Pools> pools, Environment environment) {
        return new RouteResolver(pools, environment);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static PooledAdvisor workerPoolAdvisor(RouteResolver workerPoolResolver, ListableBeanFactory beans) {
        return new PooledAdvisor(new PooledInterceptor(new Handovers(workerPoolResolver, beans)));
    }

    @Bean(DurableMethods.BEAN)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static DurableMethods workerPoolDurableMethods(
            RouteResolver workerPoolResolver, ConfigurableListableBeanFactory beans) {
        return new DurableMethods(workerPoolResolver, beans);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static AdviceArranger workerPoolAdviceArranger() {
        return new AdviceArranger();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static StartupCheck workerPoolStartupCheck() {
        return new StartupCheck();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static DurableScopeCheck workerPoolDurableScopeCheck() {
        return new DurableScopeCheck();
    }

    /** Under {@code spring.aop.auto=false} nothing else may apply the advisor, and methods would run on the caller. */
    static final class ProxyCreatorRegistrar implements ImportBeanDefinitionRegistrar {

        @Override
        public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
            AopConfigUtils.registerAutoProxyCreatorIfNecessary(registry);
        }
    }
}
