package io.workerpool.spring.durable;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.RowMapperResultSetExtractor;

/** Runs statements on the application's database. */
final class Database {

    final DataSource dataSource;
    final Dialect dialect;

    /** Whether connections come from the source with auto-commit on. */
    final boolean autoCommits;

    private final JdbcTemplate jdbc;

    Database(DataSource dataSource) {
        this.dataSource = dataSource;
        this.jdbc = new JdbcTemplate(dataSource);
        this.dialect = commit(Dialect::new);
        this.autoCommits = commit(Connection::getAutoCommit);
    }

    private Database(DataSource dataSource, Database same) {
        this.dataSource = dataSource;
        this.jdbc = new JdbcTemplate(dataSource);
        this.dialect = same.dialect;
        this.autoCommits = same.autoCommits;
    }

    /**
     * The same database, for threads that must not wait for ever. Other drivers than PostgreSQL's may lack network
     * timeouts, and a pool may discard the connection that says so.
     */
    Database withPatience(Duration patience) {
        return dialect.isPostgres() ? new Database(new ImpatientDataSource(dataSource, patience), this) : this;
    }

    <T> T inCallersTransaction(ConnectionCallback<T> work) {
        return requireNonNull(jdbc.execute(work));
    }

    /** Works on a connection of its own, and commits, whether or not the data source would. */
    <T> T commit(ConnectionCallback<T> work) {
        try (Connection connection = dataSource.getConnection()) {
            return commitOn(connection, work);
        } catch (SQLException failure) {
            throw translate(failure);
        }
    }

    /** As {@link #commit}, on a connection that is in no transaction of the application's. */
    <T> T commitOn(Connection connection, ConnectionCallback<T> work) {
        try {
            T result = requireNonNull(work.doInConnection(connection));
            if (!connection.getAutoCommit()) {
                connection.commit();
            }
            return result;
        } catch (SQLException | RuntimeException failure) {
            rollBack(connection, failure);
            throw failure instanceof SQLException sql ? translate(sql) : (RuntimeException) failure;
        }
    }

    /** Works on that connection, and leaves its transaction open. */
    <T> T on(Connection connection, ConnectionCallback<T> work) {
        try {
            return requireNonNull(work.doInConnection(connection));
        } catch (SQLException failure) {
            throw translate(failure);
        }
    }

    private DataAccessException translate(SQLException failure) {
        DataAccessException translated = jdbc.getExceptionTranslator().translate("Durable calls", null, failure);
        return translated != null ? translated : new UncategorizedSQLException("Durable calls", null, failure);
    }

    /** As {@link #commit}, with all of the work in one transaction. */
    <T> T inOneTransaction(ConnectionCallback<T> work) {
        return commit(connection -> {
            if (!connection.getAutoCommit()) {
                return work.doInConnection(connection);
            }
            connection.setAutoCommit(false);
            try {
                return work.doInConnection(connection);
            } catch (SQLException | RuntimeException failure) {
                rollBack(connection, failure);
                throw failure;
            } finally {
                // Switching it back on commits. On a lost connection it would only hide the cause.
                if (!connection.isClosed()) {
                    connection.setAutoCommit(true);
                }
            }
        });
    }

    private static void rollBack(Connection connection, Exception cause) {
        try {
            if (!connection.getAutoCommit()) {
                connection.rollback();
            }
        } catch (SQLException gone) {
            cause.addSuppressed(gone);
        }
    }

    private PreparedStatement prepare(Connection connection, String sql, @Nullable Object... values)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int index = 1; index <= values.length; index++) {
            if (values[index - 1] instanceof Instant instant) {
                dialect.setInstant(statement, index, instant);
            } else {
                statement.setObject(index, values[index - 1]);
            }
        }
        return statement;
    }

    int update(Connection connection, String sql, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values)) {
            return statement.executeUpdate();
        }
    }

    <T> List<T> query(Connection connection, String sql, RowMapper<T> mapper, Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values);
                ResultSet rows = statement.executeQuery()) {
            return new RowMapperResultSetExtractor<>(mapper).extractData(rows);
        }
    }

    <T> List<T> query(String sql, RowMapper<T> mapper, Object... values) {
        return commit(connection -> query(connection, sql, mapper, values));
    }
}
