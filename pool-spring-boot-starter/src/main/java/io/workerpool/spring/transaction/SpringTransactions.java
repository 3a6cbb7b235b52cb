package io.workerpool.spring.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.getResource;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;

import io.workerpool.spring.contract.Transactions;
import io.workerpool.spring.transaction.CommitMark.Phase;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronizationUtils;
import org.springframework.util.ReflectionUtils;

/** The calling thread's transaction, as Spring's synchronization manager knows it. */
final class SpringTransactions implements Transactions {

    static final String IS_BEGUN = "isTransactionActive";

    private final ConfigurableListableBeanFactory beans;

    SpringTransactions(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public void watchCommits() {
        CommitWatch.start(beans);
    }

    @Override
    public boolean isActive() {
        // In an AFTER_COMMIT listener the transaction still looks active, but takes no more synchronizations.
        return isActualTransactionActive() && isSynchronizationActive();
    }

    @Override
    public Part partOf(Object resource, Function<Object, Optional<?>> holderOf) {
        CommitMark current = isActive() ? CommitMark.current() : null;
        Object bound = getResource(resource);
        CommitMark formerOwner = CommitMark.ended(transaction -> holderOf.apply(transaction)
                .filter(holder -> holder.equals(bound))
                .isPresent());
        if (current != null && current.phase() == Phase.ENDED) {
            // What is bound may instead belong to another manager's enclosing transaction, which is still open.
            return current.equals(formerOwner) ? Part.LATE : Part.NONE;
        }
        if (formerOwner != null) {
            // Nobody will commit on it again, though a listener's @Transactional method seems to have joined it.
            return current == null ? Part.NONE : Part.OUTSIDE;
        }
        if (isActive()) {
            return covers(resource) ? partWithin(current) : Part.OUTSIDE;
        }
        // A manager whose synchronization is switched off shows its transaction only by the resource.
        boolean unannounced = !isActualTransactionActive() && !isSynchronizationActive() && covers(resource);
        return unannounced ? Part.INSIDE : Part.NONE;
    }

    private static Part partWithin(@Nullable CommitMark mark) {
        if (mark == null) {
            return isInAfterCommitCallback() ? Part.UNCERTAIN : Part.INSIDE;
        }
        return mark.phase() == Phase.ENDING ? Part.ENDING : Part.INSIDE;
    }

    /** The stack cannot replace a mark: it does not show whether the callback has begun a new transaction. */
    private static boolean isInAfterCommitCallback() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(
                        frame -> frame.getClassName().equals(TransactionSynchronizationUtils.class.getName())
                                && frame.getMethodName().equals("invokeAfterCommit")));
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
}
