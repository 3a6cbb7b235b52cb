package io.workerpool.spring.durable;

import io.workerpool.spring.config.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Stores a call so that it stands or falls with the caller's transaction. */
final class CallWriter {

    private static final Log LOG = LogFactory.getLog("io.workerpool");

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
        Connection joined = database.inCallersTransaction(connection -> {
            // Spring also holds connections for a transaction that they are no part of.
            if (connection.getAutoCommit()) {
                throw outsideTheTransaction(name);
            }
            table.insert(connection, name, payload);
            return connection;
        });
        if (transactions.isActive()) {
            transactions.whenCommitted(late -> {
                if (late) {
                    commitAgain(name, joined);
                }
                committed.run();
            });
        }
    }

    /** The row went into a new transaction on the old connection, which nobody else will commit. */
    private static void commitAgain(String name, Connection connection) {
        try {
            connection.commit();
        } catch (SQLException failure) {
            LOG.error("A durable call '" + name + "', made in an afterCommit callback, could not be stored", failure);
        }
    }

    private static IllegalStateException outsideTheTransaction(String name) {
        return new IllegalStateException("The durable call '" + name + "' was not stored: the caller's transaction does"
                + " not cover the application's primary DataSource, so the call could not be rolled back with it");
    }
}
