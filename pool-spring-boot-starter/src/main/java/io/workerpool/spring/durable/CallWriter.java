package io.workerpool.spring.durable;

import io.workerpool.spring.contract.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.dao.DataAccessException;

/** Stores a call so that it stands or falls with the caller's transaction. */
final class CallWriter {

    private static final Log LOG = LogFactory.getLog("io.workerpool");

    private record Row(String id, Connection connection, boolean isCommitted) {}

    private final Database database;
    private final CallTable table;
    private final Transactions transactions;

    CallWriter(Database database, CallTable table, Transactions transactions) {
        this.database = database;
        this.table = table;
        this.transactions = transactions;
    }

    /** Runs {@code committed} once other connections can see the call. */
    void write(String name, byte[] payload, Runnable committed) {
        switch (transactions.partOf(database.dataSource)) {
            case NONE -> {
                database.commit(connection -> table.insert(connection, name, payload));
                committed.run();
            }
            case INSIDE -> join(name, payload, committed);
            case OUTSIDE -> throw outsideTheTransaction(name);
        }
    }

    private void join(String name, byte[] payload, Runnable committed) {
        Row row = database.inCallersTransaction(
                connection -> new Row(table.insert(connection, name, payload), connection, connection.getAutoCommit()));
        // Hibernate has switched auto-commit back on by the time of an afterCommit callback.
        if (row.isCommitted) {
            committed.run();
        } else if (transactions.isActive()) {
            transactions.whenCommitted(late -> {
                if (late) {
                    commitLate(row, name, payload);
                }
                committed.run();
            });
        }
    }

    /** A call from an afterCommit callback went into a new transaction on the old connection, which nobody commits. */
    private void commitLate(Row row, String name, byte[] payload) {
        try {
            if (transactions.isTheOnlyOne()) {
                row.connection.commit();
            } else {
                // The connection may be that of an enclosing transaction, whose work must stay uncommitted.
                database.commit(connection -> table.insert(connection, name, payload));
                database.update(row.connection, "delete from pool_calls where task_instance = ?", row.id);
            }
        } catch (SQLException | DataAccessException failure) {
            LOG.error(
                    "A durable call '" + name + "', made in an afterCommit callback, may not have been stored",
                    failure);
        }
    }

    private static IllegalStateException outsideTheTransaction(String name) {
        return new IllegalStateException("The durable call '" + name + "' was not stored: the caller's transaction does"
                + " not cover the application's primary DataSource, so the call could not be rolled back with it");
    }
}
