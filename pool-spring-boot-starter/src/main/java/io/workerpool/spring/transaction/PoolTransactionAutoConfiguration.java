package io.workerpool.spring.transaction;

import io.workerpool.spring.contract.Transactions;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Lets {@code afterCommit} and durable calls see Spring's thread-bound transactions. */
@AutoConfiguration
@ConditionalOnClass(TransactionSynchronizationManager.class)
public final class PoolTransactionAutoConfiguration {

    @Bean
    Transactions workerPoolTransactions(ConfigurableListableBeanFactory beans) {
        return new SpringTransactions(beans);
    }
}
