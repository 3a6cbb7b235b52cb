package io.workerpool.spring.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.workerpool.spring.Postgres;
import io.workerpool.spring.contract.StoredCalls.Figures;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

class CensusTest {

    private final Instant anHourAgo = Instant.now().minusSeconds(3600);

    private SingleConnectionDataSource connection;
    private JdbcTemplate jdbc;
    private Database database;

    @AfterEach
    void close() {
        if (connection != null) {
            connection.destroy();
        }
    }

    @Test
    void postgresCountsExactlyBelowTheLimitAndEstimatesAboveWithoutScanningTheTable() throws Exception {
        try (Postgres postgres = Postgres.create()) {
            open(postgres.newDatabase());
            jdbc.execute("alter table pool_calls set (autovacuum_enabled = false)");
            insert("few", 9_999, anHourAgo);
            insert("few", 3, CallTable.NEVER);
            insert("many", 100_000, anHourAgo);
            insert("broken", 30_000, CallTable.NEVER);
            assertThat(rowsReadBy(() -> figuresOf("many")))
                    .as("with no statistics")
                    .isBetween(10_000L, 11_000L);
            jdbc.execute("analyze pool_calls");

            assertThat(figuresOf("few"))
                    .extracting(Figures::backlog, Figures::failed, Figures::exact)
                    .containsExactly(9_999L, 3L, true);
            assertThat(figuresOf("many").exact()).isFalse();
            assertThat(figuresOf("many").backlog()).isBetween(50_000L, 150_000L);
            assertThat(figuresOf("broken").failed()).isBetween(10_000L, 45_000L);

            // Past ten rounds, where the driver and the server may turn to a plan that ignores the values.
            for (int round = 0; round < 12; round++) {
                assertThat(rowsReadBy(() -> figuresOf("many"))).isBetween(10_000L, 11_000L);
                assertThat(rowsReadBy(() -> figuresOf("broken"))).isBetween(10_000L, 11_000L);
                assertThat(rowsReadBy(() -> figuresOf("none"))).isLessThan(100);
                assertThat(rowsReadBy(() -> census().failedCalls("broken", "", 20)))
                        .isBetween(20L, 100L);
            }
            String late = jdbc.queryForObject(
                    "select task_instance from pool_calls where task_name = 'broken' order by 1 offset 25000 limit 1",
                    String.class);
            assertThat(rowsReadBy(() -> census().failedCalls("broken", late, 20)))
                    .isBetween(20L, 100L);
            assertThat(jdbc.queryForObject("show enable_sort", String.class)).isEqualTo("on");
        }
    }

    @Test
    void hsqldbCountsExactlyBelowTheLimitAndStopsAtIt() {
        openHsqldb();
        insert("few", 9_999, anHourAgo);
        insert("many", 10_500, anHourAgo);
        insert("many", 3, CallTable.NEVER);

        assertThat(figuresOf("few"))
                .extracting(Figures::backlog, Figures::failed, Figures::exact)
                .containsExactly(9_999L, 0L, true);
        assertThat(figuresOf("many"))
                .extracting(Figures::backlog, Figures::failed, Figures::exact)
                .containsExactly(10_000L, 3L, false);
    }

    @Test
    void callsThatRunOrAwaitARetryAreBacklogButHaveNoAge() {
        openHsqldb();
        insert("mail", 1, anHourAgo.minusSeconds(3600));
        jdbc.update("update pool_calls set picked = true");
        insert("mail", 1, Instant.now().plusSeconds(3600));
        assertThat(figuresOf("mail")).isEqualTo(new Figures(2, 0, 0, true));

        insert("mail", 1, anHourAgo);
        assertThat(figuresOf("mail").oldestSeconds()).isBetween(3600.0, 7000.0);
    }

    @Test
    void lateCountIsAskedForOnceAndUsedWhenItComes() {
        openHsqldb();
        Queue<Runnable> unanswered = new ArrayDeque<>();
        Census census = new Census(database, unanswered::add);

        assertThat(census.figuresOf("mail")).isEmpty();
        assertThat(census.figuresOf("mail")).isEmpty();
        assertThat(unanswered).hasSize(1);
        assertThatThrownBy(() -> census.failedCalls("mail", "", 1)).isInstanceOf(QueryTimeoutException.class);

        unanswered.remove().run();
        assertThat(census.figuresOf("mail")).hasValue(new Figures(0, 0, 0, true));
    }

    @Test
    void figuresFollowTheTable() {
        openHsqldb();
        Census census = census();
        assertThat(census.figuresOf("mail").map(Figures::backlog)).hasValue(0L);

        insert("mail", 2, anHourAgo);

        await().untilAsserted(() ->
                assertThat(census.figuresOf("mail").map(Figures::backlog)).hasValue(2L));
    }

    private void openHsqldb() {
        open("jdbc:hsqldb:mem:" + UUID.randomUUID() + ";hsqldb.tx=mvcc;shutdown=true");
    }

    private void open(String url) {
        connection = new SingleConnectionDataSource(url, true);
        jdbc = new JdbcTemplate(connection);
        database = new Database(connection);
        Schema.prepare(database, true);
    }

    private void insert(String name, int count, Instant due) {
        String numbers = database.dialect.isPostgres()
                ? "generate_series(1, " + count + ")"
                : "unnest(sequence_array(1, " + count + ", 1))";
        jdbc.update(
                "insert into pool_calls (task_instance, task_name, execution_time, picked, version) select '"
                        + UUID.randomUUID() + "' || n, '" + name
                        + "', cast(? as timestamp with time zone), false, 1 from "
                        + numbers + " as numbers(n)",
                due.atOffset(ZoneOffset.UTC));
    }

    private Census census() {
        return new Census(database, Runnable::run);
    }

    private Figures figuresOf(String name) {
        return census().figuresOf(name).orElseThrow();
    }

    /** By the server's own statistics, from the table in sequence and from its indexes. */
    private long rowsReadBy(Runnable reading) {
        long before = rowsRead();
        reading.run();
        return rowsRead() - before;
    }

    private long rowsRead() {
        jdbc.execute("select pg_stat_force_next_flush()");
        List<Long> counts = jdbc.queryForList(
                "select seq_tup_read from pg_stat_user_tables union all select idx_tup_read from pg_stat_user_indexes",
                Long.class);
        return counts.stream().mapToLong(Long::longValue).sum();
    }
}
