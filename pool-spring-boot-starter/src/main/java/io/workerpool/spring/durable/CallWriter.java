package io.workerpool.spring.durable;

import static java.util.Objects.requireNonNull;
import static org.springframework.transaction.support.TransactionSynchronizationManager.getResource;

import io.workerpool.spring.contract.Transactions;
import io.workerpool.spring.contract.Transactions.Outcome;
import io.workerpool.spring.transaction.HeldConnections;
import io.workerpool.spring.transaction.Transaction;
import io.workerpool.spring.transaction.Transaction.Participant;
import io.workerpool.spring.transaction.TransactionStack;
import java.sql.Connection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationUtils;

/**
 * Stores a call in the transaction that is open on the database, or else at once. Either way it uses the connection
 * that the thread holds: callers that each waited for a second one could take them all, and wait for each other.
 */
final class CallWriter {

    private static final TransactionDefinition SUPPORTS =
            new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_SUPPORTS);

    private final Database database;
    private final CallTable table;
    private final Transactions transactions;
    private final Consumer<String> announce;

    /** What Spring binds the database's connection under. */
    private final Object key;

    /** Begins nothing. It is only asked whether the bound connection is in a transaction. */
    private final DataSourceTransactionManager inspector;

    /** {@code announce} gets a durable name once other connections can see its calls. */
    CallWriter(Database database, CallTable table, Transactions transactions, Consumer<String> announce) {
        this.database = database;
        this.table = table;
        this.transactions = transactions;
        this.announce = announce;
        this.key = TransactionSynchronizationUtils.unwrapResourceIfNecessary(database.dataSource);
        this.inspector = new DataSourceTransactionManager(database.dataSource);
        inspector.setTransactionSynchronization(DataSourceTransactionManager.SYNCHRONIZATION_NEVER);
    }

    void write(String name, byte[] payload) {
        ConnectionHolder bound = (ConnectionHolder) getResource(key);
        Transaction owner = ownerOf(bound);
        if (bound != null && owner != null) {
            if (owner.outcome() == null) {
                join(owner, bound, name, payload);
            } else {
                writeAfter(owner, name, payload);
            }
        } else if (bound != null && isInUnwatchedTransaction(bound)) {
            joinUnwatched(bound, name, payload);
        } else if (transactions.isOpen()) {
            throw outsideTheTransaction(name);
        } else {
            writeNow(name, payload);
        }
    }

    /** Returns the innermost open transaction, if a call that is made just before its commit can be stored in it. */
    @Nullable
    Transaction joinable() {
        Transaction owner = ownerOf((ConnectionHolder) getResource(key));
        return owner != null
                        && owner.outcome() == null
                        && !owner.isEnding()
                        && !owner.isReadOnly()
                        && TransactionStack.openInside(owner).isEmpty()
                ? owner
                : null;
    }

    private @Nullable Transaction ownerOf(@Nullable ConnectionHolder bound) {
        return bound == null
                ? null
                : TransactionStack.innermost(known -> known.isWatched() && known.resource(key) == bound);
    }

    private void join(Transaction owner, ConnectionHolder bound, String name, byte[] payload) {
        String id = database.inCallersTransaction(connection -> table.insert(connection, name, payload));
        TransactionStack.openInside(owner).forEach(inner -> deleteUnlessCommitted(inner, bound, id));
        if (!owner.isEnding()) {
            announceAtEnd(owner, name);
            return;
        }
        owner.add(outcome -> {
            // The call may have come just after the real commit or rollback. If not, there is nothing left to commit.
            if (outcome != Outcome.UNKNOWN) {
                database.commitOn(HeldConnections.of(bound), connection -> true);
                announce.accept(name);
            }
        });
    }

    /**
     * Whether this transaction is still open cannot be known, so its connection is never committed here. If it has
     * ended, its manager is about to switch auto-commit back on, which commits the row.
     */
    private void joinUnwatched(ConnectionHolder bound, String name, byte[] payload) {
        if (!database.autoCommits) {
            throw refusal(
                    name,
                    "its transaction's manager is no bean, so whether anything will commit it is unknown."
                            + " Make the transaction manager a bean");
        }
        String id = database.inCallersTransaction(connection -> table.insert(connection, name, payload));
        for (Transaction open : TransactionStack.open()) {
            if (open.isWatched()) {
                deleteUnlessCommitted(open, bound, id);
            }
            announceAtEnd(open, name);
        }
    }

    /** Spring lets a listener's {@code @Transactional} method join the ended transaction. The call waits for that. */
    private void writeAfter(Transaction ended, String name, byte[] payload) {
        List<Transaction> inner = TransactionStack.openInside(ended);
        if (inner.isEmpty()) {
            writeNow(name, payload);
        } else if (inner.size() == 1 && !inner.get(0).isWatched()) {
            inner.get(0).add(outcome -> {
                if (outcome == Outcome.COMMITTED) {
                    writeNow(name, payload);
                }
            });
        } else {
            throw outsideTheTransaction(name);
        }
    }

    private void writeNow(String name, byte[] payload) {
        ConnectionCallback<String> insert = connection -> table.insert(connection, name, payload);
        Transaction ended = TransactionStack.innermost(
                known -> known.outcome() != null && known.resource(key) instanceof ConnectionHolder);
        Connection ofSession = HeldConnections.ofOpenSession(database.dataSource);
        if (ended != null) {
            writeOnConnectionOf(ended, insert);
        } else if (getResource(key) != null) {
            database.inCallersTransaction(connection -> database.commitOn(connection, insert));
        } else if (ofSession != null) {
            database.commitOn(ofSession, insert);
        } else {
            database.commit(insert);
        }
        announce.accept(name);
    }

    private void writeOnConnectionOf(Transaction ended, ConnectionCallback<String> insert) {
        Connection held = HeldConnections.of((ConnectionHolder) requireNonNull(ended.resource(key)));
        // First what listeners have done on it since: on PostgreSQL, an error of theirs would fail the insert.
        database.commitOn(held, connection -> {
            if (ended.outcome() == Outcome.UNKNOWN && !connection.getAutoCommit()) {
                connection.rollback();
            }
            return true;
        });
        if (!ended.isReadOnly()) {
            database.commitOn(held, insert);
            return;
        }
        try {
            database.commitOn(held, connection -> {
                // The manager is about to reset this anyway.
                connection.setReadOnly(false);
                return insert.doInConnection(connection);
            });
        } catch (DataAccessException toAReplica) {
            database.commit(insert);
        }
    }

    /** Spring also binds a connection that is merely used, and never commits it. JPA's own is not marked as used. */
    private boolean isInUnwatchedTransaction(ConnectionHolder bound) {
        return !bound.isSynchronizedWithTransaction()
                || inspector.getTransaction(SUPPORTS).hasTransaction();
    }

    private void deleteUnlessCommitted(Transaction other, ConnectionHolder bound, String id) {
        other.add(outcome -> {
            if (outcome != Outcome.COMMITTED) {
                try {
                    database.on(HeldConnections.of(bound), connection -> table.delete(connection, id));
                } catch (RuntimeException failure) {
                    bound.setRollbackOnly();
                    throw failure;
                }
            }
        });
    }

    private void announceAtEnd(Transaction transaction, String name) {
        transaction.shared(List.of(this, name), Participant.class, () -> outcome -> {
            if (outcome == Outcome.COMMITTED) {
                announce.accept(name);
            }
        });
    }

    private static IllegalStateException outsideTheTransaction(String name) {
        return refusal(
                name,
                "the caller's transaction does not cover the application's primary DataSource, so the call"
                        + " could not be rolled back with it");
    }

    private static IllegalStateException refusal(String name, String reason) {
        return new IllegalStateException("The durable call '" + name + "' was not stored: " + reason);
    }
}
