package io.workerpool.spring.transaction;

import static java.util.Objects.requireNonNull;
import static org.springframework.transaction.support.TransactionSynchronizationManager.getResourceMap;

import io.workerpool.spring.support.NamedTypes;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.util.ClassUtils;

/** The database connections that the calling thread holds. It loads without Spring JDBC, JPA or Hibernate. */
public final class HeldConnections {

    private static final NamedTypes JDBC = new NamedTypes("org.springframework.jdbc.datasource.ConnectionHolder");
    private static final NamedTypes JPA = new NamedTypes("org.springframework.orm.jpa.EntityManagerHolder");
    private static final boolean HIBERNATE =
            ClassUtils.isPresent("org.hibernate.Session", HeldConnections.class.getClassLoader());

    private HeldConnections() {}

    /** Not the holder's own getter, which would keep the connection after Hibernate has given it back. */
    public static Connection of(ConnectionHolder holder) {
        return requireNonNull(holder.getConnectionHandle()).getConnection();
    }

    /** Returns the connection that open-in-view holds between transactions, if it is from that source. */
    public static @Nullable Connection ofOpenSession(DataSource source) {
        for (var bound : getResourceMap().entrySet()) {
            if (isSession(bound.getValue()) && HibernateSessions.isIdleOn(source, bound.getKey(), bound.getValue())) {
                return HibernateSessions.connectionOf(bound.getValue());
            }
        }
        return null;
    }

    /** A transaction that binds nothing is taken for JTA's, whose connections do not show. */
    static boolean any() {
        return getResourceMap().values().stream().anyMatch(HeldConnections::isConnected)
                || TransactionStack.all().stream()
                        .map(Transaction::holders)
                        .anyMatch(
                                holders -> holders.isEmpty() || holders.stream().anyMatch(JDBC::includes));
    }

    static boolean isInTransaction(Object holder) {
        return (JDBC.includes(holder) || JPA.includes(holder))
                && ((ResourceHolderSupport) holder).isSynchronizedWithTransaction();
    }

    static boolean anyIsAborted(Collection<Object> holders) {
        return holders.stream().filter(JDBC::includes).anyMatch(HeldConnections::isAborted);
    }

    /** After an error, PostgreSQL refuses every statement and answers a commit with a rollback, without saying so. */
    private static boolean isAborted(Object holder) {
        try {
            Connection connection = of((ConnectionHolder) holder);
            if (connection.getMetaData().getDatabaseProductName().equals("PostgreSQL")) {
                try (Statement statement = connection.createStatement()) {
                    statement.execute("select 1");
                }
            }
            return false;
        } catch (SQLException refused) {
            return true;
        }
    }

    private static boolean isConnected(Object holder) {
        return JDBC.includes(holder) || (isSession(holder) && HibernateSessions.isConnected(holder));
    }

    private static boolean isSession(Object holder) {
        return HIBERNATE && JPA.includes(holder);
    }
}
