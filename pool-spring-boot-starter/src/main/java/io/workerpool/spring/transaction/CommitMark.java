package io.workerpool.spring.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.getSynchronizations;

import org.jspecify.annotations.Nullable;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.support.TransactionSynchronization;

/**
 * Knows that a transaction has committed while its {@code afterCommit} callbacks run, when Spring still shows it as
 * active. As a synchronization it is suspended, resumed and dropped with its transaction.
 */
final class CommitMark implements TransactionSynchronization, PriorityOrdered {

    private final Object transaction;
    private boolean committed;

    CommitMark(Object transaction) {
        this.transaction = transaction;
    }

    /** Returns the mark of the thread's active transaction, or null if nobody saw that begin. */
    static @Nullable CommitMark current() {
        for (TransactionSynchronization synchronization : getSynchronizations()) {
            if (synchronization instanceof CommitMark mark) {
                return mark;
            }
        }
        return null;
    }

    /** Ahead of every callback that could ask. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    /** No sooner: JPA flushes within the commit, and a call from an entity listener must still roll back with it. */
    @Override
    public void afterCommit() {
        committed = true;
    }

    boolean isCommitted() {
        return committed;
    }

    Object transaction() {
        return transaction;
    }
}
