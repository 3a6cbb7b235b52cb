package io.workerpool.spring.durable;

import io.workerpool.spring.contract.Transactions;
import io.workerpool.spring.contract.Transactions.Outcome;
import java.util.Optional;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.JdbcTransactionObjectSupport;

/** Stores a call so that it stands or falls with the caller's transaction. */
final class CallWriter {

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
        switch (transactions.partOf(database.dataSource, CallWriter::connectionHolderOf)) {
            case NONE -> {
                database.commit(connection -> table.insert(connection, name, payload));
                committed.run();
            }
            case INSIDE -> join(name, payload, committed);
            case ENDING ->
                join(name, payload, () -> {
                    // If the call came before the commit, there is nothing left for this one to do.
                    database.inCallersTransaction(Database::commitIfOpen);
                    committed.run();
                });
            case LATE -> {
                commitLate(name, payload);
                committed.run();
            }
            case OUTSIDE -> throw outsideTheTransaction(name);
            case UNCERTAIN -> throw perhapsLate(name);
        }
    }

    private void join(String name, byte[] payload, Runnable committed) {
        database.inCallersTransaction(connection -> table.insert(connection, name, payload));
        if (transactions.isActive()) {
            transactions.whenEnded(outcome -> {
                if (outcome == Outcome.COMMITTED) {
                    committed.run();
                }
            });
        }
    }

    /** Uses the connection that the thread still holds. Callers that each waited for a second could drain the pool. */
    private void commitLate(String name, byte[] payload) {
        database.inCallersTransaction(connection -> {
            table.insert(connection, name, payload);
            // Hibernate may have switched auto-commit back on already.
            return Database.commitIfOpen(connection);
        });
    }

    /** The transaction objects of Spring's JDBC and JPA managers share this type. */
    private static Optional<ConnectionHolder> connectionHolderOf(Object transaction) {
        return transaction instanceof JdbcTransactionObjectSupport jdbc && jdbc.hasConnectionHolder()
                ? Optional.of(jdbc.getConnectionHolder())
                : Optional.empty();
    }

    private static IllegalStateException perhapsLate(String name) {
        return new IllegalStateException("The durable call '" + name + "' was not stored: it comes from an afterCommit"
                + " callback, and whether its transaction is still open is unknown. Make the transaction manager a bean,"
                + " and create the bean with the durable method before the transaction begins");
    }

    private static IllegalStateException outsideTheTransaction(String name) {
        return new IllegalStateException("The durable call '" + name + "' was not stored: the caller's transaction does"
                + " not cover the application's primary DataSource, so the call could not be rolled back with it");
    }
}
