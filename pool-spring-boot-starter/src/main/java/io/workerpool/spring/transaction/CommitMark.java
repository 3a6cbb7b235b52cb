package io.workerpool.spring.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.getSynchronizations;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;

/**
 * Knows how far a transaction is towards its end. While its callbacks and listeners run, Spring still shows it as
 * active, and lets others join it. As a synchronization it is suspended, resumed and dropped with its transaction.
 */
final class CommitMark implements TransactionSynchronization, PriorityOrdered {

    enum Phase {
        OPEN,
        /** JPA flushes within the commit, and Hibernate calls its post-commit listeners there too. */
        ENDING,
        ENDED
    }

    /** Transactions that are over but still bound. Their listeners see no synchronizations, so these stand apart. */
    private static final ThreadLocal<@Nullable List<CommitMark>> ENDED = new ThreadLocal<>();

    private final DefaultTransactionStatus status;
    private Phase phase = Phase.OPEN;

    CommitMark(DefaultTransactionStatus status) {
        this.status = status;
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

    /** Finds an ended transaction of this thread by its manager's own transaction object. */
    static @Nullable CommitMark ended(Predicate<Object> wanted) {
        List<CommitMark> marks = ENDED.get();
        return marks == null
                ? null
                : marks.stream()
                        .filter(mark -> !mark.status.isCompleted() && wanted.test(mark.status.getTransaction()))
                        .findFirst()
                        .orElse(null);
    }

    /** Also forgets those that were missed because another listener threw. */
    static void forget(TransactionExecution execution) {
        List<CommitMark> marks = ENDED.get();
        if (marks != null) {
            marks.removeIf(mark -> mark.status.equals(execution) || mark.status.isCompleted());
        }
        if (marks == null || marks.isEmpty()) {
            ENDED.remove();
        }
    }

    Phase phase() {
        return phase;
    }

    /** Ahead of every callback that could ask. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void beforeCompletion() {
        phase = Phase.ENDING;
    }

    @Override
    public void afterCommit() {
        end();
    }

    @Override
    public void afterCompletion(int outcome) {
        end();
    }

    private void end() {
        if (phase != Phase.ENDED) {
            phase = Phase.ENDED;
            List<CommitMark> marks = ENDED.get();
            if (marks == null) {
                marks = new ArrayList<>();
                ENDED.set(marks);
            }
            marks.add(this);
        }
    }
}
