package io.workerpool.spring.durable;

import com.github.kagkarlsson.scheduler.task.Execution;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import org.springframework.dao.DataIntegrityViolationException;

/**
 * The writes to {@code pool_calls} that db-scheduler does not make: it has no column for an error, and would remove
 * rows one commit at a time. A failed call is a row that is due at the end of time.
 */
final class CallTable {

    static final String NAME = "pool_calls";
    static final Instant NEVER = Instant.parse("9999-01-01T00:00:00Z");

    private static final int LONGEST_ERROR = 2000;

    private static final String DELETE = "delete from pool_calls where task_instance = ?";
    private static final String RELEASE =
            "update pool_calls set picked = ?, picked_by = null, last_heartbeat = null, version = version + 1, ";
    private static final String IF_STILL_CLAIMED = " where task_instance = ? and version = ?";
    private static final String IF_FAILED = " where task_instance = ? and task_name = ? and execution_time >= ?";

    private final Database database;

    CallTable(Database database) {
        this.database = database;
    }

    /** Returns the call's id. */
    String insert(Connection connection, String name, byte[] payload) throws SQLException {
        Instant now = Instant.now();
        String id = newId(now);
        database.update(
                connection,
                "insert into pool_calls (task_instance, task_name, task_data, execution_time, picked, version)"
                        + " values (?, ?, ?, ?, ?, 1)",
                id,
                name,
                payload,
                now.truncatedTo(ChronoUnit.MICROS),
                false);
        return id;
    }

    int delete(Connection connection, String id) throws SQLException {
        return database.update(connection, DELETE, id);
    }

    /** Whoever has claimed one of them since has no more to do, so the version does not matter. */
    void deleteSucceeded(List<Execution> rows) {
        database.commit(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(DELETE)) {
                for (Execution row : rows) {
                    statement.setString(1, row.getId());
                    statement.addBatch();
                }
                return statement.executeBatch();
            }
        });
    }

    /** Leaves the row as it was before the claim, in its old place in line. */
    void handBack(Execution row) {
        update(RELEASE + "execution_time = ?" + IF_STILL_CLAIMED, false, row.executionTime, row.getId(), row.version);
    }

    /** Returns false if the claim is no longer the row's. */
    boolean recordFailure(Execution row, Instant next, String error) {
        // PostgreSQL's text cannot hold a NUL, and a database's encoding may lack other characters.
        String text =
                error.substring(0, Math.min(error.length(), LONGEST_ERROR)).replace('\0', '?');
        try {
            return writeFailure(row, next, text);
        } catch (DataIntegrityViolationException unfit) {
            return writeFailure(row, next, text.replaceAll("[^ -~]", "?"));
        }
    }

    boolean retryFailed(String name, String id) {
        return update(
                RELEASE + "execution_time = ?, consecutive_failures = 0" + IF_FAILED,
                false,
                Instant.now(),
                id,
                name,
                NEVER);
    }

    boolean deleteFailed(String name, String id) {
        return update("delete from pool_calls" + IF_FAILED, id, name, NEVER);
    }

    private boolean writeFailure(Execution row, Instant next, String error) {
        return update(
                RELEASE + "execution_time = ?, consecutive_failures = ?, last_failure = ?, last_error = ?"
                        + IF_STILL_CLAIMED,
                false,
                next,
                row.consecutiveFailures + 1,
                Instant.now(),
                error,
                row.getId(),
                row.version);
    }

    private boolean update(String sql, Object... values) {
        return database.commit(connection -> database.update(connection, sql, values)) > 0;
    }

    /** A UUID of version 7. It begins with the time, which keeps the index's writes together and sorts a listing. */
    private static String newId(Instant now) {
        UUID random = UUID.randomUUID();
        long high = now.toEpochMilli() << 16 | 0x7000 | (random.getMostSignificantBits() & 0xfff);
        return new UUID(high, random.getLeastSignificantBits()).toString();
    }
}
