package io.workerpool.spring.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.hasResource;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;

import io.workerpool.spring.config.Transactions;
import java.util.function.Consumer;
import org.springframework.transaction.support.TransactionSynchronization;

/** The calling thread's transaction, as Spring's synchronization manager knows it. */
final class SpringTransactions implements Transactions {

    @Override
    public boolean isActive() {
        // In an AFTER_COMMIT listener the transaction still looks active, but takes no more synchronizations.
        return isActualTransactionActive() && isSynchronizationActive();
    }

    @Override
    public Part partOf(Object resource) {
        if (isActive()) {
            return hasResource(resource) ? Part.INSIDE : Part.OUTSIDE;
        }
        // A manager whose synchronization is switched off shows its transaction only by the resource.
        boolean unannounced = !isActualTransactionActive() && !isSynchronizationActive() && hasResource(resource);
        return unannounced ? Part.INSIDE : Part.NONE;
    }

    @Override
    public void whenEnded(Consumer<Outcome> listener) {
        registerSynchronization(new TransactionEnd(listener));
    }

    @Override
    public void whenCommitted(Consumer<Boolean> listener) {
        registerSynchronization(new TransactionSynchronization() {
            private boolean late = true;

            /** Ahead of the application's listeners, which may be slow. */
            @Override
            public int getOrder() {
                return HIGHEST_PRECEDENCE;
            }

            @Override
            public void beforeCompletion() {
                late = false;
            }

            @Override
            public void afterCompletion(int status) {
                if (status == STATUS_COMMITTED) {
                    listener.accept(late);
                }
            }
        });
    }
}
