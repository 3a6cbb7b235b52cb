package io.workerpool.spring.transaction;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Lets calls and waits for room take Spring's thread-bound transactions into account. */
@AutoConfiguration
@ConditionalOnClass(TransactionSynchronizationManager.class)
public final class PoolTransactionAutoConfiguration {

    private PoolTransactionAutoConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ManagerPostProcessor workerPoolManagerPostProcessor(ConfigurableListableBeanFactory beans) {
        return new ManagerPostProcessor(beans);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static SpringTransactions workerPoolTransactions(ListableBeanFactory beans) {
        return new SpringTransactions(beans);
    }
}
