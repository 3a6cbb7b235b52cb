package io.workerpool.spring.durable;

import io.workerpool.spring.contract.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.datasource.DataSourceUtils;

/** Stores a call so that it stands or falls with the caller's transaction. */
final class CallWriter {

    private static final Log LOG = LogFactory.getLog("io.workerpool");

    private record Row(String id, Connection connection, boolean isCommitted) {}

    private final Database database;
    private final CallTable table;
    private final Transactions transactions;

    /** Connections whose late commit failed. That undid all of their late calls, though a second commit may succeed. */
    private final Set<Connection> spoiled = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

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
        Connection old = DataSourceUtils.getTargetConnection(row.connection);
        try {
            if (!transactions.isTheOnlyOne()) {
                // The connection may be that of an enclosing transaction, whose work must stay uncommitted.
                database.commit(connection -> table.insert(connection, name, payload));
                table.delete(old, row.id);
            } else if (!tryCommit(old)) {
                table.insertAgain(row.id, name, payload);
            }
        } catch (SQLException | DataAccessException failure) {
            // Spring lets nothing that is thrown here reach the caller.
            LOG.error(
                    "A durable call '" + name + "', made in an afterCommit callback, may not have been stored",
                    failure);
        }
    }

    private boolean tryCommit(Connection old) {
        try {
            table.checkTransaction(old);
            old.commit();
        } catch (SQLException failure) {
            LOG.warn("Could not commit after an afterCommit callback; its durable call is stored anew", failure);
            spoiled.add(old);
        }
        return !spoiled.contains(old);
    }

    private static IllegalStateException outsideTheTransaction(String name) {
        return new IllegalStateException("The durable call '" + name + "' was not stored: the caller's transaction does"
                + " not cover the application's primary DataSource, so the call could not be rolled back with it");
    }
}
