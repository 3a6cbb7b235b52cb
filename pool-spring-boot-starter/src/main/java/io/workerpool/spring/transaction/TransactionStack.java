package io.workerpool.spring.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.getResourceMap;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;

import io.workerpool.spring.contract.Transactions.Outcome;
import io.workerpool.spring.transaction.Transaction.Phase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The calling thread's transactions, outermost first. Like Spring's own state, it is shared by all contexts. */
public final class TransactionStack {

    private static final ThreadLocal<@Nullable List<Transaction>> STACK = new ThreadLocal<>();

    private TransactionStack() {}

    /**
     * Returns the transactions that a call made now belongs to, outermost first: those that have not ended and are not
     * suspended. One whose manager is no bean joins the stack here, if it takes synchronizations.
     */
    public static List<Transaction> open() {
        return openInside(null);
    }

    /** As {@link #open}, but only those that began after {@code outer}, unless that is null. */
    public static List<Transaction> openInside(@Nullable Transaction outer) {
        if (isUnwatchedActive()) {
            addUnwatched();
        }
        List<Transaction> all = all();
        List<Transaction> open = new ArrayList<>(all.size());
        for (int depth = outer == null ? 0 : all.indexOf(outer) + 1; depth < all.size(); depth++) {
            Phase phase = all.get(depth).phase;
            if ((phase == Phase.OPEN || phase == Phase.ENDING) && !isSuspended(all, depth)) {
                open.add(all.get(depth));
            }
        }
        return open;
    }

    /** Looks at all of them, the ended and the suspended too. */
    public static @Nullable Transaction innermost(Predicate<Transaction> wanted) {
        List<Transaction> all = all();
        for (int depth = all.size() - 1; depth >= 0; depth--) {
            if (wanted.test(all.get(depth))) {
                return all.get(depth);
            }
        }
        return null;
    }

    /** Returns the transaction whose commit has led, through however many listeners, to what the thread does now. */
    static @Nullable Transaction outermostCommitted() {
        return all().stream()
                .filter(transaction -> transaction.outcome() == Outcome.COMMITTED)
                .findFirst()
                .orElse(null);
    }

    /** Returns whether a database transaction shows only by its connection, so that nothing will tell of its end. */
    static boolean isInsideUnknown() {
        List<Transaction> all = all();
        return all.isEmpty()
                ? !isActualTransactionActive() && !isSynchronizationActive() && hasUnknownHolder()
                : all.get(0).insideUnknown;
    }

    /**
     * Called where no synchronization is active. Spring has then unbound what a transaction merely used, so a holder
     * that is left is some transaction's own.
     */
    static boolean hasUnknownHolder() {
        return all().isEmpty() && getResourceMap().values().stream().anyMatch(HeldConnections::isInTransaction);
    }

    static List<Transaction> all() {
        List<Transaction> all = STACK.get();
        if (all == null) {
            return List.of();
        }
        // A listener that throws, or that was added after ours, keeps the watcher from removing a transaction.
        all.removeIf(transaction ->
                transaction.status != null ? transaction.status.isCompleted() : transaction.outcome() != null);
        return all;
    }

    static void push(Transaction transaction) {
        List<Transaction> all = STACK.get();
        if (all == null) {
            all = new ArrayList<>(2);
            STACK.set(all);
        }
        all.add(transaction);
    }

    static void remove(Transaction transaction) {
        List<Transaction> all = STACK.get();
        if (all != null && all.remove(transaction) && all.isEmpty()) {
            STACK.remove();
        }
    }

    /** A manager unbinds what it suspends. JTA binds nothing, and has one transaction at a time. */
    private static boolean isSuspended(List<Transaction> all, int depth) {
        Transaction transaction = all.get(depth);
        if (!transaction.resources.isEmpty()) {
            return !transaction.isBound();
        }
        List<Transaction> inner = all.subList(depth + 1, all.size());
        return inner.isEmpty()
                ? transaction.synchronization != null && transaction.synchronization.isSuspended()
                : inner.stream().anyMatch(other -> other.watcher == transaction.watcher);
    }

    private static boolean isUnwatchedActive() {
        if (!isSynchronizationActive() || !isActualTransactionActive()) {
            return false;
        }
        if (innermost(known -> known.synchronization != null && known.synchronization.isCurrent()) != null) {
            return false;
        }
        // A method that joins such a transaction from its listener never commits, though it has done nothing wrong.
        return innermost(known -> known.outcome() != null
                        && known.status != null
                        && known.isBound()
                        && known.status.isRollbackOnly())
                == null;
    }

    private static void addUnwatched() {
        Map<Object, Object> resources = new HashMap<>(getResourceMap());
        all().forEach(known -> resources.values().removeAll(known.holders()));
        resources.values().removeIf(holder -> !HeldConnections.isInTransaction(holder));
        Transaction transaction = new Transaction(null, null, resources, false);
        transaction.phase = Phase.OPEN;
        transaction.synchronization = new Synchronization.Unwatched(transaction);
        registerSynchronization(transaction.synchronization);
        push(transaction);
    }
}
