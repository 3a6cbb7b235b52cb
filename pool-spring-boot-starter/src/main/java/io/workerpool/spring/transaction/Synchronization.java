package io.workerpool.spring.transaction;

import io.workerpool.spring.contract.Transactions.Outcome;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.support.TransactionSynchronization;

/** Ends a {@link Transaction} ahead of the application's callbacks and listeners, and tells it of savepoints. */
class Synchronization implements TransactionSynchronization, PriorityOrdered {

    final Transaction transaction;

    private boolean suspended;
    private boolean completed;

    Synchronization(Transaction transaction) {
        this.transaction = transaction;
    }

    /** Returns whether the synchronizations that the thread has now are this transaction's. */
    final boolean isCurrent() {
        return !suspended && !completed;
    }

    final boolean isSuspended() {
        return suspended;
    }

    @Override
    public final int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public final void suspend() {
        suspended = true;
    }

    @Override
    public final void resume() {
        suspended = false;
    }

    @Override
    public final void savepoint(Object savepoint) {
        transaction.setSavepoint(savepoint);
    }

    @Override
    public final void savepointRollback(Object savepoint) {
        transaction.rollBackTo(savepoint);
    }

    @Override
    public void afterCommit() {
        transaction.end(Outcome.COMMITTED);
    }

    @Override
    public void afterCompletion(int status) {
        completed = true;
        transaction.end(
                switch (status) {
                    case STATUS_COMMITTED -> Outcome.COMMITTED;
                    case STATUS_ROLLED_BACK -> Outcome.ROLLED_BACK;
                    default -> Outcome.UNKNOWN;
                });
    }

    /** Stands in for the watcher, in a transaction that it did not see begin. */
    static final class Unwatched extends Synchronization {

        private boolean committed;

        Unwatched(Transaction transaction) {
            super(transaction);
        }

        @Override
        public void beforeCommit(boolean readOnly) {
            transaction.beforeCommit();
        }

        /** The last callback that is sure to come on this thread: a JTA transaction can outlive Spring's part in it. */
        @Override
        public void beforeCompletion() {
            TransactionStack.remove(transaction);
        }

        /** Spring calls this also when it has only taken part in a JTA transaction, which may still roll back. */
        @Override
        public void afterCommit() {
            committed = true;
        }

        /** A method that joins an ended transaction from its listener commits, and then hears of no outcome. */
        @Override
        public void afterCompletion(int status) {
            TransactionStack.remove(transaction);
            super.afterCompletion(status == STATUS_UNKNOWN && committed ? STATUS_COMMITTED : status);
            transaction.throwParticipantsFailure();
        }
    }
}
