package io.workerpool.spring.transaction;

import io.workerpool.spring.contract.Transactions.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronization;

/**
 * Reports a transaction's outcome from {@code afterCompletion}. Spring skips {@code afterCommit} once another callback
 * has thrown, and for a synchronization that was registered from such a callback.
 */
final class TransactionEnd implements TransactionSynchronization {

    private final Consumer<Outcome> listener;
    private final List<Object> laterSavepoints = new ArrayList<>();
    private boolean reported;

    TransactionEnd(Consumer<Outcome> listener) {
        this.listener = listener;
    }

    /** Ahead of the application's listeners, so that they can wait for a call that the commit released. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE;
    }

    @Override
    public void savepoint(Object savepoint) {
        laterSavepoints.add(savepoint);
    }

    /** Going back to an earlier savepoint, as a nested transaction does, undoes the work that led to the call. */
    @Override
    public void savepointRollback(Object savepoint) {
        if (!laterSavepoints.contains(savepoint)) {
            report(Outcome.ROLLED_BACK);
        }
    }

    @Override
    public void afterCompletion(int status) {
        report(
                switch (status) {
                    case STATUS_COMMITTED -> Outcome.COMMITTED;
                    case STATUS_ROLLED_BACK -> Outcome.ROLLED_BACK;
                    default -> Outcome.UNKNOWN;
                });
    }

    private void report(Outcome outcome) {
        if (!reported) {
            reported = true;
            listener.accept(outcome);
        }
    }
}
