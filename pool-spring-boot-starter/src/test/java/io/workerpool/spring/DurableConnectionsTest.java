package io.workerpool.spring;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.workerpool.spring.contract.StoredCalls;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** What durable calls do about connections that fail or fall silent, and how they leave the sound ones. */
@ExtendWith(OutputCaptureExtension.class)
class DurableConnectionsTest {

    private static Postgres server;

    private String url;

    @BeforeAll
    static void startServer() throws Exception {
        server = Postgres.create();
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @BeforeEach
    void createDatabase() throws SQLException {
        url = server.newDatabase();
    }

    @Test
    void aFailedFirstConnectionStopsTheStartInsteadOfLeavingTheWrongDialect() {
        AtomicBoolean away = new AtomicBoolean(true);
        DataSource comingUp = new DriverManagerDataSource(url) {
            @Override
            public Connection getConnection() throws SQLException {
                if (away.getAndSet(false)) {
                    throw new SQLException("the database system is starting up", "57P03");
                }
                return super.getConnection();
            }
        };
        assertThatThrownBy(() -> start(comingUp).close()).hasRootCauseMessage("the database system is starting up");
    }

    /** The first connection of each thread is led to a locked table, so it never answers. Later ones work. */
    @Test
    void claimingAndCountingGoOnAfterTheirConnectionsFallSilent() throws Exception {
        Set<String> silenced = ConcurrentHashMap.newKeySet();
        try (Connection holder = DriverManager.getConnection(url);
                Statement statement = holder.createStatement()) {
            statement.execute("create schema silent");
            statement.execute("create table silent.pool_calls ()");
            holder.setAutoCommit(false);
            statement.execute("lock table silent.pool_calls");
            DataSource source = new DriverManagerDataSource(url) {
                @Override
                public Connection getConnection() throws SQLException {
                    Connection connection = super.getConnection();
                    String thread = Thread.currentThread().getName();
                    if (thread.matches("pool-durable-(count-)?1") && silenced.add(thread)) {
                        connection.setSchema("silent");
                    }
                    return connection;
                }
            };
            try (DurableNode node = start(source)) {
                node.call(1);
                StoredCalls calls = node.context.getBean(StoredCalls.class);
                await().atMost(ofSeconds(15))
                        .until(() -> calls.figuresOf(calls.methodsOf(node.pool).get(0))
                                .isPresent());
                await().until(() -> node.started.equals(List.of(1)));
                assertThat(silenced).hasSize(2);
            }
        }
    }

    @Test
    void aLongLockOnTheTableDoesNotFillTheServerWithAbandonedStatements() throws Exception {
        JdbcTemplate jdbc = new JdbcTemplate(new DriverManagerDataSource(url));
        try (DurableNode node = start(new DriverManagerDataSource(url))) {
            try (Connection holder = DriverManager.getConnection(url);
                    Statement statement = holder.createStatement()) {
                holder.setAutoCommit(false);
                statement.execute("lock table pool_calls");
                // Two threads wait: for claims, and for dead rows. Each may abandon its first statement, and no more.
                Set<Integer> backends = new HashSet<>();
                await().atMost(ofSeconds(30)).until(() -> {
                    List<Integer> waiting = jdbc.queryForList(
                            "select pid from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()",
                            Integer.class);
                    assertThat(waiting).hasSizeLessThanOrEqualTo(4);
                    backends.addAll(waiting);
                    return backends.size() >= 6;
                });
            }
            node.call(1);
            await().until(() -> node.started.equals(List.of(1)));
        }
    }

    @Test
    void aConnectionGoesBackWithoutOurTimeout() throws Exception {
        SingleConnectionDataSource shared = new SingleConnectionDataSource(url, true);
        DataSource source = new DriverManagerDataSource(url) {
            @Override
            public Connection getConnection() throws SQLException {
                return Thread.currentThread().getName().equals("pool-durable-1")
                        ? shared.getConnection()
                        : super.getConnection();
            }
        };
        try {
            try (DurableNode node = start(source)) {
                node.call(1);
                await().until(() -> node.started.equals(List.of(1)));
            }
            assertThat(shared.getConnection().getNetworkTimeout()).isZero();
        } finally {
            shared.destroy();
        }
    }

    @Test
    void theCloseDoesNotClaimToWaitForRunningCalls(CapturedOutput log) {
        start(new DriverManagerDataSource(url)).close();
        assertThat(log).contains("Starting scheduler").doesNotContain("Letting running executions finish");
    }

    private static DurableNode start(DataSource source) {
        return new DurableNode(
                App.durable()
                        .withBean("dataSource", source)
                        .with(
                                "logging.level.com.github.kagkarlsson=info",
                                "pool.instances.work.capacity=1",
                                "pool.durable.heartbeat=200ms",
                                "pool.durable.poll-interval=50ms"),
                number -> {});
    }
}
