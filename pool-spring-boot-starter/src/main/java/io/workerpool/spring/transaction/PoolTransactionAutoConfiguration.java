package io.workerpool.spring.transaction;

import io.workerpool.spring.config.Transactions;
import java.util.function.Consumer;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Lets {@code afterCommit} see Spring's thread-bound transactions. */
@AutoConfiguration
@ConditionalOnClass(TransactionSynchronizationManager.class)
public final class PoolTransactionAutoConfiguration {

    @Bean
    Transactions workerPoolTransactions() {
        return new SpringTransactions();
    }

    private static final class SpringTransactions implements Transactions {

        @Override
        public boolean isActive() {
            // In an AFTER_COMMIT listener the transaction still looks active, but takes no more synchronizations.
            return TransactionSynchronizationManager.isActualTransactionActive()
                    && TransactionSynchronizationManager.isSynchronizationActive();
        }

        @Override
        public void whenEnded(Consumer<Outcome> listener) {
            TransactionSynchronizationManager.registerSynchronization(new TransactionEnd(listener));
        }
    }
}
