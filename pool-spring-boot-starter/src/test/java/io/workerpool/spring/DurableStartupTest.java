package io.workerpool.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import io.workerpool.Pool;
import io.workerpool.Priority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** What durable calls need at start-up, and what they say when it is missing. */
class DurableStartupTest {

    private static final String SCRIPT = "io/workerpool/spring/durable/hsqldb.sql";
    private static final BlockingQueue<String> SENT = new LinkedBlockingQueue<>();

    static class Mail {
        @PooledAsync(durable = "${name:send}")
        void send(String text) {
            SENT.add(text);
        }
    }

    static class SecondMail {
        @PooledAsync(durable = "send")
        void post() {}
    }

    static class Overloaded {
        @PooledAsync(durable = "send")
        void send() {}

        @PooledAsync(durable = "send")
        void send(String text) {}
    }

    static class Returning {
        @PooledAsync(durable = "send")
        CompletableFuture<String> send() {
            return CompletableFuture.completedFuture("sent");
        }
    }

    static class Keyed {
        @PooledAsync(durable = "send", key = "#text")
        void send(String text) {}
    }

    static class Urgent {
        @PooledAsync(durable = "send", priority = Priority.HIGH)
        void send() {}
    }

    static class Impatient {
        @PooledAsync(durable = "send", queueTimeout = "1s")
        void send() {}
    }

    private final DataSource embedded = new DriverManagerDataSource("jdbc:hsqldb:mem:" + UUID.randomUUID());

    @AfterEach
    void forget() {
        SENT.clear();
    }

    @ParameterizedTest
    @CsvSource({
        "Overloaded, Give each durable name to one method",
        "Returning, Return void",
        "Keyed, Remove key or durable",
        "Urgent, Remove priority or durable",
        "Impatient, Remove queueTimeout or durable"
    })
    void aMistakenMethodIsNamedWithItsRemedy(String bean, String remedy) throws ClassNotFoundException {
        Class<?> type = Class.forName(getClass().getName() + "$" + bean);

        assertThat(on(embedded, type).failure()).contains(bean + ".send", remedy);
    }

    @Test
    void twoBeansCannotShareAName() {
        assertThat(on(embedded, Mail.class, SecondMail.class).failure())
                .contains("$Mail.send", "SecondMail.post", "Give each durable name to one method");
    }

    @ParameterizedTest
    @ValueSource(strings = {"it's", "two words", "é"})
    void aNameIsPlainAscii(String name) {
        assertThat(on(embedded, Mail.class).with("name=" + name).failure()).contains(name, "1 to 100 ASCII letters");
    }

    @Test
    void aBadKeyStopsTheStart() {
        assertThat(on(embedded, Mail.class)
                        .withVariables("POOL_DURABLE_HEARTBEAT=5")
                        .failure())
                .contains("POOL_DURABLE_HEARTBEAT", "with a unit");
    }

    @Test
    void thereMustBeOneDataSource() {
        assertThat(App.durable(Mail.class).failure()).contains("has none", "spring.datasource.url");
        assertThat(on(embedded, Mail.class).withBean("reports", embedded).failure())
                .contains("dataSource, reports", "@Primary");
    }

    @Test
    void manyInstancesCreateTheTableAtOnce() throws Exception {
        try (Postgres postgres = Postgres.create()) {
            startTogether(new DriverManagerDataSource(postgres.newDatabase()));
        }
    }

    @Test
    void manyContextsCreateTheEmbeddedTableAtOnce() throws Exception {
        startTogether(embedded);
    }

    @Test
    void withCreationOffTheScriptIsNamed() {
        assertThat(on(embedded, Mail.class)
                        .with("pool.durable.create-table=false")
                        .failure())
                .contains("pool_calls", SCRIPT, "pool.durable.create-table");
    }

    @Test
    void theApplicationsMigrationsRunFirst() throws InterruptedException {
        assertRuns(App.onDatabase("jdbc:hsqldb:mem:" + UUID.randomUUID(), Mail.class)
                .with("pool.durable.create-table=false", "spring.sql.init.schema-locations=classpath:" + SCRIPT));
    }

    @Test
    void anotherDatabaseWorksOnceItHasTheTable() throws InterruptedException {
        DataSource other = new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
        assertThat(on(other, Mail.class).failure()).contains("Create pool_calls", "last_error", SCRIPT);

        new ResourceDatabasePopulator(new ClassPathResource(SCRIPT)).execute(other);

        assertRuns(on(other, Mail.class));
    }

    @Test
    void aCommitToHsqldbIsOnDiskWhenItReturns(@TempDir Path folder) throws IOException {
        DataSource file = new DriverManagerDataSource("jdbc:hsqldb:file:" + folder.resolve("calls"));
        try (ConfigurableApplicationContext context = on(file, Mail.class).start()) {
            context.getBean(Pool.class).pause();

            context.getBean(Mail.class).send("hello");

            assertThat(Files.readString(folder.resolve("calls.log")))
                    .contains("set files write delay false", "INSERT INTO POOL_CALLS");
        } finally {
            new JdbcTemplate(file).execute("shutdown");
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aUserWhoCannotSeeTheWriteDelayIsWarned(@TempDir Path folder, CapturedOutput output)
            throws InterruptedException {
        String url = "jdbc:hsqldb:file:" + folder.resolve("calls");
        JdbcTemplate administrator = new JdbcTemplate(new DriverManagerDataSource(url));
        DataSource limited = new DriverManagerDataSource(url, "APP", "app");
        try {
            new ResourceDatabasePopulator(new ClassPathResource(SCRIPT)).execute(administrator.getDataSource());
            administrator.execute("create user app password 'app'");
            administrator.execute("grant all on pool_calls to app");

            assertRuns(on(limited, Mail.class));

            assertThat(output).contains("SET FILES WRITE DELAY FALSE");
        } finally {
            administrator.execute("shutdown");
        }
    }

    @Test
    void withoutADurableMethodThereIsNoConnectionAndNoThread() {
        AtomicInteger connections = new AtomicInteger();
        DataSource counted = new DriverManagerDataSource("jdbc:hsqldb:mem:" + UUID.randomUUID()) {
            @Override
            public Connection getConnection() throws SQLException {
                connections.incrementAndGet();
                return super.getConnection();
            }
        };
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        try (var unused = on(counted).start()) {
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !before.contains(thread))
                    .noneMatch(thread -> thread.getName().matches("pool-durable.*|db-scheduler.*"));
        }
        assertThat(connections).hasValue(0);
    }

    @Test
    void theApplicationsOwnSchedulerKeepsItsTable() throws Exception {
        JdbcTemplate jdbc = new JdbcTemplate(embedded);
        jdbc.execute("""
                create table scheduled_tasks (task_name varchar(100), task_instance varchar(100), task_data blob,
                    execution_time timestamp with time zone, picked boolean, picked_by varchar(50),
                    last_success timestamp with time zone, last_failure timestamp with time zone,
                    consecutive_failures int, last_heartbeat timestamp with time zone, version bigint,
                    primary key (task_name, task_instance))""");
        OneTimeTask<Void> task = Tasks.oneTime("send").execute((instance, execution) -> SENT.add("own"));
        Scheduler own = Scheduler.create(embedded, task)
                .pollingInterval(Duration.ofMillis(20))
                .build();
        own.start();
        try (ConfigurableApplicationContext context =
                on(embedded, Mail.class).withBean("scheduler", own).start()) {
            own.scheduleIfNotExists(task.instance("1"), Instant.now());
            context.getBean(Mail.class).send("durable");

            await().until(() -> SENT.size() == 2);
            assertThat(SENT).containsExactlyInAnyOrder("own", "durable");
            assertThat(context.getBean(Scheduler.class)).isSameAs(own);
        } finally {
            own.stop();
        }
    }

    /** Each instance's first connection waits for the others', so that they reach the missing table together. */
    private static void startTogether(DataSource shared) throws Exception {
        int instances = 6;
        CountDownLatch arrived = new CountDownLatch(instances);
        DataSource gated = new DelegatingDataSource(shared) {
            @Override
            public Connection getConnection() throws SQLException {
                arrived.countDown();
                await().pollDelay(Duration.ZERO)
                        .pollInterval(Duration.ofMillis(1))
                        .atMost(60, SECONDS)
                        .until(() -> arrived.getCount() == 0);
                return super.getConnection();
            }
        };
        List<CompletableFuture<Void>> starts = Stream.generate(() -> CompletableFuture.runAsync(
                        () -> on(gated, Mail.class).start().close(), work -> new Thread(work).start()))
                .limit(instances)
                .toList();
        starts.forEach(CompletableFuture::join);
        assertRuns(on(shared, Mail.class).with("pool.durable.create-table=false"));
    }

    private static App on(DataSource dataSource, Class<?>... beans) {
        return App.durable(beans).withBean("dataSource", dataSource);
    }

    private static void assertRuns(App app) throws InterruptedException {
        try (ConfigurableApplicationContext context = app.start()) {
            context.getBean(Mail.class).send("hello");
            assertThat(SENT.poll(10, SECONDS)).isEqualTo("hello");
        }
    }
}
