package io.workerpool.spring.durable;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * Lends connections that give up on a silent server. It works on connections because db-scheduler has no timeouts.
 *
 * <p>A network timeout costs next to nothing, but leaves its statement on the server, so under a long lock each try
 * would use up one more of the server's connections. A query timeout cancels the statement, but costs a timer each
 * time. So statements get one only while the database has lately been slow.
 */
final class ImpatientDataSource extends DelegatingDataSource {

    /** How much later the network timeout comes, so that a server that is there can answer the cancellation. */
    private static final int SECONDS_TO_CANCEL = 2;

    private static final int PATIENCES_OF_WARINESS = 10;

    private final int seconds;

    /** Volatile: written in giveBack() and read in getConnection(), so that all threads learn from one's long wait. */
    private volatile long waryUntil = System.nanoTime();

    ImpatientDataSource(DataSource target, Duration patience) {
        super(target);
        this.seconds = Math.toIntExact(patience.toSeconds());
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = super.getConnection();
        try {
            // A timeout of the application's own stands.
            if (connection.getNetworkTimeout() != 0) {
                return connection;
            }
            connection.setNetworkTimeout(Runnable::run, (seconds + SECONDS_TO_CANCEL) * 1000);
        } catch (SQLException | RuntimeException failure) {
            JdbcUtils.closeConnection(connection);
            throw failure;
        }
        long lent = System.nanoTime();
        boolean wary = lent - waryUntil < 0;
        return (Connection) Proxy.newProxyInstance(
                ImpatientDataSource.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, arguments) -> {
                    if (method.getName().equals("close")) {
                        giveBack(connection, lent);
                        return null;
                    }
                    Object result = forward(connection, method, arguments);
                    if (wary && result instanceof Statement statement) {
                        statement.setQueryTimeout(seconds);
                    }
                    return result;
                });
    }

    /** Not every pool resets the timeout, and the application's own statements may take longer. */
    private void giveBack(Connection connection, long lent) throws SQLException {
        long now = System.nanoTime();
        long patience = TimeUnit.SECONDS.toNanos(seconds);
        if (now - lent >= patience) {
            waryUntil = now + PATIENCES_OF_WARINESS * patience;
        }
        try (connection) {
            if (!connection.isClosed()) {
                connection.setNetworkTimeout(Runnable::run, 0);
            }
        }
    }

    private static @Nullable Object forward(Connection connection, Method method, Object @Nullable [] arguments)
            throws Throwable {
        try {
            return method.invoke(connection, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getTargetException();
        }
    }
}
