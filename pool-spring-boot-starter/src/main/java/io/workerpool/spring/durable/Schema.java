package io.workerpool.spring.durable;

import io.workerpool.spring.support.PoolSetupException;
import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.datasource.init.ScriptUtils;

/** Sees to it that the table is there, and that a commit to it lasts. */
final class Schema {

    private static final Log LOG = LogFactory.getLog("io.workerpool");

    static final String FOLDER = "io/workerpool/spring/durable/";
    private static final String COLUMNS = "task_instance, task_name, task_data, execution_time, picked, picked_by,"
            + " last_heartbeat, last_success, last_failure, consecutive_failures, version, last_error";

    /** Any number would do, as long as every instance uses the same. */
    private static final long CREATION_LOCK = 0x706f6f6c63616c6cL;

    private Schema() {}

    static void prepare(Database database, boolean mayCreate) {
        String script = FOLDER + (database.dialect.isPostgres() ? "postgresql.sql" : "hsqldb.sql");
        DataAccessException missing = probe(database);
        if (missing != null && mayCreate && database.dialect.kind != Dialect.Kind.OTHER) {
            missing = create(database, script);
        }
        if (missing != null) {
            PoolSetupException mistake = new PoolSetupException(
                    "Durable calls need the table pool_calls, which cannot be used: "
                            + missing.getMostSpecificCause().getMessage(),
                    database.dialect.kind == Dialect.Kind.OTHER
                            ? "The starter creates it on PostgreSQL and HSQLDB only. Create pool_calls with the columns "
                                    + COLUMNS + ", after " + script + " in the starter's jar."
                            : "Create it with " + script + " from the starter's jar"
                                    + (mayCreate ? "." : ", or set pool.durable.create-table to true."));
            mistake.initCause(missing);
            throw mistake;
        }
        if (database.dialect.kind == Dialect.Kind.HSQLDB) {
            stopDelayingWrites(database);
        }
    }

    private static @Nullable DataAccessException probe(Database database) {
        try {
            database.query("select " + COLUMNS + " from pool_calls where 1 = 0", (row, number) -> number);
            return null;
        } catch (DataAccessException missing) {
            return missing;
        }
    }

    private static @Nullable DataAccessException create(Database database, String script) {
        try {
            database.inOneTransaction(connection -> {
                if (database.dialect.isPostgres()) {
                    // Two sessions that both create a table "if not exists" can still collide.
                    database.query(
                            connection, "select pg_advisory_xact_lock(?)", (row, number) -> number, CREATION_LOCK);
                }
                ScriptUtils.executeSqlScript(connection, new ClassPathResource(script, Schema.class.getClassLoader()));
                return true;
            });
            return probe(database);
        } catch (DataAccessException refused) {
            return refused;
        }
    }

    /** As shipped, HSQLDB confirms a commit up to half a second before it has written it. */
    private static void stopDelayingWrites(Database database) {
        if (database.commit(connection -> connection.getMetaData().getURL().startsWith("jdbc:hsqldb:mem:"))) {
            return;
        }
        List<String> delayed = database.query(
                "select property_value from information_schema.system_properties where property_name = 'hsqldb.write_delay'",
                (row, number) -> row.getString(1));
        if (delayed.isEmpty()) {
            LOG.warn("Only an administrator can see HSQLDB's write delay. A crash can lose stored calls unless one has"
                    + " run SET FILES WRITE DELAY FALSE");
        } else if (delayed.contains("true")) {
            database.commit(connection -> database.update(connection, "set files write delay false"));
            LOG.info("Switched off HSQLDB's write delay, so that a stored call survives a crash");
        }
    }
}
