package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.workerpool.Pool;
import io.workerpool.spring.contract.StoredCalls;
import io.workerpool.spring.contract.StoredCalls.FailedCall;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** Rows that an earlier release, of the starter or of the application, has left. */
class StoredRowsTest {

    enum State {
        PAID
    }

    record Order(BigDecimal total, ZonedDateTime at, List<String> items, State state) {}

    record Receipt(String label, int attempt, Order order, String note) {}

    static class Receipts {
        @PooledAsync(durable = "send-receipt")
        void send(String label, Order order, String note) {
            RAN.add(new Receipt(label, DurableCall.current().attempt(), order, note));
        }
    }

    static class Original {
        @PooledAsync(durable = "notify")
        void send(String customer) {
            RAN.add(customer);
        }
    }

    static class Renamed {
        @PooledAsync(durable = "notify")
        void deliver(long customer) {
            RAN.add(customer);
        }
    }

    private static final List<Object> RAN = new CopyOnWriteArrayList<>();
    private static Postgres postgres;

    private DataSource dataSource;

    @BeforeEach
    void forget() {
        RAN.clear();
    }

    @AfterAll
    static void stopServer() {
        if (postgres != null) {
            postgres.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "hsqldb"})
    void theRowsOfVersionOneStillRun(String database) throws Exception {
        create(database);
        new ResourceDatabasePopulator(
                        false, false, "UTF-8", new ClassPathResource("durable/version-1-" + database + ".sql"))
                .execute(dataSource);
        Order order = new Order(
                new BigDecimal("19.90"),
                ZonedDateTime.parse("2026-01-02T04:04:05+01:00[Europe/Zurich]"),
                List.of("thé"),
                State.PAID);

        try (ConfigurableApplicationContext context = start(Receipts.class)) {
            await().until(() -> stored() == 1);
            assertThat(RAN)
                    .containsExactlyInAnyOrder(
                            new Receipt("waiting", 1, order, null),
                            new Receipt("retrying", 4, order, null),
                            new Receipt("dead", 2, order, null));
            assertThat(failed(context)).singleElement().satisfies(call -> {
                assertThat(call.attempts()).isEqualTo(10);
                assertThat(call.error()).isEqualTo("java.io.IOException: refused");
            });

            retryAll(context);
            assertThat(RAN).hasSize(4).endsWith(new Receipt("failed", 1, order, null));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "hsqldb"})
    void aRenamedBeanRunsWhatItCanReadAndKeepsTheRestForARetry(String database) throws Exception {
        create(database);
        try (ConfigurableApplicationContext context = start(Original.class)) {
            poolOf(context).pause();
            IntStream.range(0, 10)
                    .forEach(number -> context.getBean(Original.class).send("name " + number));
            IntStream.range(0, 10)
                    .forEach(number -> context.getBean(Original.class).send("" + number));
        }
        assertThat(RAN).isEmpty();

        try (ConfigurableApplicationContext context = start(Renamed.class)) {
            await().until(() -> stored() == 10 && failed(context).size() == 10);
            assertThat(RAN).containsExactlyInAnyOrder(0L, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L);
            assertThat(failed(context))
                    .allSatisfy(call -> assertThat(call.error()).contains("long"));
        }

        RAN.clear();
        try (ConfigurableApplicationContext context = start(Original.class)) {
            retryAll(context);
            assertThat(RAN).hasSize(10).contains("name 0", "name 9");
        }
    }

    private void create(String database) throws IOException, SQLException {
        if (database.equals("hsqldb")) {
            dataSource = new DriverManagerDataSource("jdbc:hsqldb:mem:" + UUID.randomUUID());
            return;
        }
        if (postgres == null) {
            postgres = Postgres.create();
        }
        dataSource = new DriverManagerDataSource(postgres.newDatabase());
    }

    private ConfigurableApplicationContext start(Class<?> bean) {
        return App.durable(bean)
                .withBean("dataSource", dataSource)
                .with("pool.durable.heartbeat=500ms")
                .start();
    }

    private void retryAll(ConfigurableApplicationContext context) {
        failed(context).forEach(call -> context.getBean(StoredCalls.class).retry(poolOf(context), call.id()));
        await().until(() -> stored() == 0);
    }

    private int stored() {
        return new JdbcTemplate(dataSource).queryForObject("select count(*) from pool_calls", Integer.class);
    }

    private static List<FailedCall> failed(ConfigurableApplicationContext context) {
        return context.getBean(StoredCalls.class).failedCalls(poolOf(context), "", 100);
    }

    private static Pool poolOf(ConfigurableApplicationContext context) {
        return context.getBean(Pool.class);
    }
}
