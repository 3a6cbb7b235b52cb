package io.workerpool.spring.durable;

import com.github.kagkarlsson.scheduler.jdbc.AutodetectJdbcCustomization;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** What differs from one kind of database to another, for db-scheduler's statements and for ours. */
final class Dialect extends AutodetectJdbcCustomization {

    enum Kind {
        POSTGRESQL,
        HSQLDB,
        OTHER
    }

    final Kind kind;

    /** Added to the next query for due rows. Only the claiming thread uses it. */
    private String condition = "";

    /** Takes an open connection: db-scheduler, if it gets none, settles for a dialect that cannot lock rows. */
    Dialect(Connection connection) throws SQLException {
        super(new SingleConnectionDataSource(connection, true), true);
        this.kind = switch (connection.getMetaData().getDatabaseProductName()) {
            case "PostgreSQL" -> Kind.POSTGRESQL;
            case "HSQL Database Engine" -> Kind.HSQLDB;
            default -> Kind.OTHER;
        };
    }

    boolean isPostgres() {
        return kind == Kind.POSTGRESQL;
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
}
