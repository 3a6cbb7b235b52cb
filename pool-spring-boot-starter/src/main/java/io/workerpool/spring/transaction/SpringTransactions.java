package io.workerpool.spring.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.getResource;
import static org.springframework.transaction.support.TransactionSynchronizationManager.getResourceMap;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;

import io.workerpool.spring.contract.Transactions;
import java.lang.reflect.Method;
import java.util.function.Consumer;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.util.ReflectionUtils;

/** The calling thread's transaction, as Spring's synchronization manager knows it. */
final class SpringTransactions implements Transactions {

    static final String IS_BEGUN = "isTransactionActive";

    @Override
    public boolean isActive() {
        // In an AFTER_COMMIT listener the transaction still looks active, but takes no more synchronizations.
        return isActualTransactionActive() && isSynchronizationActive();
    }

    @Override
    public Part partOf(Object resource) {
        if (isActive()) {
            return covers(resource) ? Part.INSIDE : Part.OUTSIDE;
        }
        // A manager whose synchronization is switched off shows its transaction only by the resource.
        boolean unannounced = !isActualTransactionActive() && !isSynchronizationActive() && covers(resource);
        return unannounced ? Part.INSIDE : Part.NONE;
    }

    @Override
    public boolean isTheOnlyOne() {
        return getResourceMap().values().stream()
                        .filter(bound ->
                                bound instanceof ResourceHolderSupport holder && holder.isSynchronizedWithTransaction())
                        .count()
                <= 1;
    }

    /**
     * Spring also binds a connection that is merely used during a transaction on something else, and never commits it.
     * Only a protected method tells that from a JDBC transaction's own. JPA's is the one that is not synchronized.
     */
    private static boolean covers(Object resource) {
        if (!(getResource(resource) instanceof ResourceHolderSupport holder)) {
            return false;
        }
        Method isBegun = ReflectionUtils.findMethod(holder.getClass(), IS_BEGUN);
        if (isBegun == null || !holder.isSynchronizedWithTransaction()) {
            return !holder.isSynchronizedWithTransaction();
        }
        ReflectionUtils.makeAccessible(isBegun);
        return Boolean.TRUE.equals(ReflectionUtils.invokeMethod(isBegun, holder));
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
