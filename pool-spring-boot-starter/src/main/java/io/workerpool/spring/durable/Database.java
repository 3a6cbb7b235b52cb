package io.workerpool.spring.durable;

import static java.util.Objects.requireNonNull;

import com.github.kagkarlsson.scheduler.jdbc.AutodetectJdbcCustomization;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.RowMapperResultSetExtractor;

/** The application's database, and what differs from one kind to another. */
final class Database extends AutodetectJdbcCustomization {

    enum Kind {
        POSTGRESQL,
        HSQLDB,
        OTHER
    }

    final DataSource dataSource;
    final Kind kind;

    private final JdbcTemplate jdbc;

    /** Added to the next query for due rows. Only the claiming thread uses it. */
    private String condition = "";

    Database(DataSource dataSource) {
        super(dataSource, true);
        this.dataSource = dataSource;
        this.jdbc = new JdbcTemplate(dataSource);
        this.kind = switch (commit(connection -> connection.getMetaData().getDatabaseProductName())) {
            case "PostgreSQL" -> Kind.POSTGRESQL;
            case "HSQL Database Engine" -> Kind.HSQLDB;
            default -> Kind.OTHER;
        };
    }

    <T> T inCallersTransaction(ConnectionCallback<T> work) {
        return requireNonNull(jdbc.execute(work));
    }

    /** Works on a connection of its own, and commits, whether or not the data source would. */
    <T> T commit(ConnectionCallback<T> work) {
        try (Connection connection = dataSource.getConnection()) {
            try {
                T result = requireNonNull(work.doInConnection(connection));
                if (!connection.getAutoCommit()) {
                    connection.commit();
                }
                return result;
            } catch (SQLException | RuntimeException failure) {
                rollBack(connection, failure);
                throw failure;
            }
        } catch (SQLException failure) {
            DataAccessException translated = jdbc.getExceptionTranslator().translate("Durable calls", null, failure);
            throw translated != null ? translated : new UncategorizedSQLException("Durable calls", null, failure);
        }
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

    void narrowDueRows(String condition) {
        this.condition = condition;
    }

    @Override
    public String createSelectDueQuery(String table, int limit, String andCondition, boolean byPriority) {
        return super.createSelectDueQuery(table, limit, andCondition + condition, byPriority);
    }

    @Override
    public String createGenericSelectForUpdateQuery(String table, int limit, String andCondition, boolean byPriority) {
        return super.createGenericSelectForUpdateQuery(table, limit, andCondition + condition, byPriority);
    }

    // db-scheduler's own way shares one calendar between threads, which a driver may write to.
    @Override
    public void setInstant(PreparedStatement statement, int index, @Nullable Instant value) throws SQLException {
        if (kind == Kind.OTHER) {
            super.setInstant(statement, index, value);
        } else {
            statement.setObject(
                    index, value == null ? null : value.atOffset(ZoneOffset.UTC), Types.TIMESTAMP_WITH_TIMEZONE);
        }
    }

    @Override
    public @Nullable Instant getInstant(ResultSet row, String column) throws SQLException {
        if (kind == Kind.OTHER) {
            return super.getInstant(row, column);
        }
        OffsetDateTime value = row.getObject(column, OffsetDateTime.class);
        return value == null ? null : value.toInstant();
    }

    /** Prepares a statement. The caller closes it. */
    PreparedStatement prepare(Connection connection, String sql, @Nullable Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int index = 1; index <= values.length; index++) {
            if (values[index - 1] instanceof Instant instant) {
                setInstant(statement, index, instant);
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

    <T> List<T> query(String sql, RowMapper<T> mapper, Object... values) {
        return commit(connection -> {
            try (PreparedStatement statement = prepare(connection, sql, values);
                    ResultSet rows = statement.executeQuery()) {
                return new RowMapperResultSetExtractor<>(mapper).extractData(rows);
            }
        });
    }
}
