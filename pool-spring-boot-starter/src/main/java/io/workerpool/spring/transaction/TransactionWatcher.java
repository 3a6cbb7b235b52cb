package io.workerpool.spring.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.getResourceMap;
import static org.springframework.transaction.support.TransactionSynchronizationManager.getSynchronizations;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;
import static org.springframework.transaction.support.TransactionSynchronizationUtils.unwrapResourceIfNecessary;

import io.workerpool.spring.contract.Transactions.Outcome;
import io.workerpool.spring.transaction.Transaction.Phase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.ResourceTransactionManager;

/** Keeps one manager's transactions on the {@link TransactionStack}, from their beginning to their last listener. */
final class TransactionWatcher implements TransactionExecutionListener {

    final Overflows overflows = new Overflows();

    private final ConfigurableTransactionManager manager;

    private TransactionWatcher(ConfigurableTransactionManager manager) {
        this.manager = manager;
    }

    /** Makes a watcher the manager's last listener. It replaces the list, which another thread may be going through. */
    static void watch(ConfigurableTransactionManager manager) {
        List<TransactionExecutionListener> listeners =
                new CopyOnWriteArrayList<>(manager.getTransactionExecutionListeners());
        TransactionExecutionListener watcher = listeners.stream()
                .filter(TransactionWatcher.class::isInstance)
                .findAny()
                .orElseGet(() -> new TransactionWatcher(manager));
        listeners.remove(watcher);
        listeners.add(watcher);
        manager.setTransactionExecutionListeners(listeners);
    }

    @Override
    public void beforeBegin(TransactionExecution status) {
        if (status.isNewTransaction()) {
            TransactionStack.push(
                    new Transaction(this, status, Map.copyOf(getResourceMap()), TransactionStack.hasUnknownHolder()));
        }
    }

    @Override
    public void afterBegin(TransactionExecution status, @Nullable Throwable failure) {
        Transaction transaction = find(status);
        if (transaction == null) {
            Transaction unsynchronized = ownerOfSavepoint(status);
            if (unsynchronized != null) {
                unsynchronized.setSavepoint(status);
            }
        } else if (failure != null) {
            TransactionStack.remove(transaction);
        } else {
            transaction.resources = boundSince(transaction.resources);
            transaction.phase = Phase.OPEN;
            // The manager has suspended all others, so any that are active are this transaction's.
            if (isSynchronizationActive()) {
                transaction.synchronization = new Synchronization(transaction);
                registerSynchronization(transaction.synchronization);
            }
        }
    }

    @Override
    public void beforeCommit(TransactionExecution status) {
        Transaction transaction = find(status);
        if (transaction == null) {
            return;
        }
        // JPA's manager comes here also with a transaction that can only roll back.
        if (!status.isRollbackOnly()) {
            transaction.callbacks = isSynchronizationActive() ? getSynchronizations() : List.of();
            transaction.beforeCommit();
            overflows.awaitRoomFor(transaction);
        }
        transaction.phase = Phase.ENDING;
    }

    @Override
    public void beforeRollback(TransactionExecution status) {
        Transaction transaction = find(status);
        if (transaction != null) {
            transaction.phase = Phase.ENDING;
            return;
        }
        Transaction unsynchronized = ownerOfSavepoint(status);
        if (unsynchronized != null) {
            unsynchronized.rollBackTo(status);
        }
    }

    @Override
    public void afterCommit(TransactionExecution status, @Nullable Throwable failure) {
        finish(status, failure == null ? Outcome.COMMITTED : Outcome.UNKNOWN);
    }

    @Override
    public void afterRollback(TransactionExecution status, @Nullable Throwable failure) {
        finish(status, failure == null ? Outcome.ROLLED_BACK : Outcome.UNKNOWN);
    }

    private void finish(TransactionExecution status, Outcome outcome) {
        Transaction transaction = find(status);
        if (transaction != null) {
            transaction.end(outcome);
            if (isLastListener()) {
                TransactionStack.remove(transaction);
            }
            transaction.throwParticipantsFailure();
        }
    }

    private boolean isLastListener() {
        return manager.getTransactionExecutionListeners() instanceof List<?> listeners
                && listeners.indexOf(this) == listeners.size() - 1;
    }

    /** With open-in-view, the manager's own resource was there before. */
    private Map<Object, Object> boundSince(Map<Object, Object> before) {
        Object own = manager instanceof ResourceTransactionManager single
                ? unwrapResourceIfNecessary(single.getResourceFactory())
                : null;
        Map<Object, Object> bound = new HashMap<>(getResourceMap());
        bound.entrySet()
                .removeIf(resource ->
                        !resource.getKey().equals(own) && before.get(resource.getKey()) == resource.getValue());
        return bound;
    }

    private static @Nullable Transaction find(TransactionExecution status) {
        return TransactionStack.innermost(transaction -> transaction.status == status);
    }

    /** Where synchronizations are active, they hear of savepoints themselves. */
    private @Nullable Transaction ownerOfSavepoint(TransactionExecution status) {
        return status.isNested() && !isSynchronizationActive()
                ? TransactionStack.innermost(transaction -> transaction.phase == Phase.OPEN)
                : null;
    }
}
