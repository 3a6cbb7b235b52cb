package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_SUPPORTS;

import com.zaxxer.hikari.HikariDataSource;
import jakarta.persistence.EntityManagerFactory;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.UserTransaction;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.hibernate.Session;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.orm.jpa.EntityManagerFactoryUtils;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A stored call stands or falls with its caller's transaction. The cases share a context, which is slow to start. */
class DurableTransactionsTest {

    static class Mail {
        private final List<String> sent = new CopyOnWriteArrayList<>();

        @PooledAsync(durable = "send")
        void send(String text) {
            sent.add(text);
        }

        List<String> sent() {
            return sent;
        }
    }

    @DependsOn("manager")
    static class MailAfterTheManager extends Mail {}

    record Ordered(String text) {}

    @EnableTransactionManagement
    static class Listeners {
        private final Mail mail;

        Listeners(Mail mail) {
            this.mail = mail;
        }

        @TransactionalEventListener
        void committed(Ordered event) {
            mail.send(event.text() + " committed");
        }

        @TransactionalEventListener(phase = TransactionPhase.AFTER_ROLLBACK)
        void rolledBack(Ordered event) {
            mail.send(event.text() + " rolled back");
        }
    }

    static class Sources {
        @Bean
        HikariDataSource connections(Environment environment) {
            HikariDataSource connections = new HikariDataSource();
            connections.setJdbcUrl(environment.getProperty("url"));
            connections.setAutoCommit(environment.getProperty("auto-commit", Boolean.class, true));
            connections.setConnectionTimeout(environment.getProperty("patience", Long.class, 30_000L));
            connections.setMaximumPoolSize(environment.getProperty("connections", Integer.class, 10));
            connections.setMinimumIdle(0);
            return connections;
        }

        @Bean
        PlatformTransactionManager elsewhere() {
            return new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
        }

        @Bean
        PlatformTransactionManager global() {
            return new JtaTransactionManager(new GlobalTransaction());
        }

        @Bean(destroyMethod = "")
        @Primary
        DataSource dataSource(HikariDataSource connections, Environment environment) {
            return switch (environment.getProperty("kind", "plain")) {
                case "aware" -> new TransactionAwareDataSourceProxy(connections);
                case "lazy" -> new LazyConnectionDataSourceProxy(connections);
                default -> connections;
            };
        }
    }

    static class Jdbc {
        @Bean
        PlatformTransactionManager manager(DataSource dataSource) {
            return new DataSourceTransactionManager(dataSource);
        }
    }

    static class Jpa {
        @Bean
        LocalContainerEntityManagerFactoryBean entities(DataSource dataSource) {
            LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(dataSource);
            factory.setManagedTypes(PersistenceManagedTypes.of());
            factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            factory.getJpaPropertyMap().put("jakarta.persistence.validation.mode", "none");
            return factory;
        }

        @Bean
        PlatformTransactionManager manager(EntityManagerFactory entities) {
            return new JpaTransactionManager(entities);
        }
    }

    /** The least that Spring needs of a JTA provider. */
    static class GlobalTransaction implements UserTransaction {
        private int status = Status.STATUS_NO_TRANSACTION;

        @Override
        public void begin() {
            status = Status.STATUS_ACTIVE;
        }

        @Override
        public void commit() {
            status = Status.STATUS_NO_TRANSACTION;
        }

        @Override
        public void rollback() {
            status = Status.STATUS_NO_TRANSACTION;
        }

        @Override
        public void setRollbackOnly() {
            status = Status.STATUS_MARKED_ROLLBACK;
        }

        @Override
        public int getStatus() {
            return status;
        }

        @Override
        public void setTransactionTimeout(int seconds) {}
    }

    private static Postgres postgres;

    private ConfigurableApplicationContext context;
    private PlatformTransactionManager manager;
    private PlatformTransactionManager elsewhere;
    private PlatformTransactionManager global;
    private JdbcTemplate jdbc;
    private Mail mail;

    @AfterAll
    static void stopServer() {
        if (postgres != null) {
            postgres.close();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "postgresql, true, plain",
        "postgresql, false, plain",
        "postgresql, false, aware",
        "postgresql, true, lazy",
        "postgresql, true, jpa",
        "postgresql, false, jpa",
        "mvcc, false, plain",
        "locks, true, plain",
        "locks, false, jpa"
    })
    void aCallRunsOnceIfItsTransactionCommitsAndOtherwiseNever(String database, boolean autoCommit, String kind)
            throws Exception {
        try (var unused = start(database, kind, "auto-commit=" + autoCommit)) {
            commitsAndRollbacks();
            withoutATransactionOfItsOwn();
            afterTheEnd();
            inTransactionsBegunAfterTheEnd();
            readOnly();
            refusedIn(elsewhere);
            if (!kind.equals("jpa")) {
                savepoints();
            }
            // With table locks, the inner transaction would wait for the outer one.
            if (!database.equals("locks")) {
                newTransactions();
                aroundAnInnerTransactionOf(elsewhere);
                aroundAnInnerTransactionOf(global);
                aroundAnInnerTransactionOf(
                        new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));
            }
        }
    }

    @Test
    void theCallerLearnsThatTheDatabaseIsAway() throws Exception {
        try (var unused = start("postgresql", "plain", "patience=1000")) {
            postgres.crash();
            try {
                assertThatThrownBy(() -> mail.send("lost")).isInstanceOf(DataAccessException.class);
            } finally {
                postgres.start();
            }
            context.getBean("connections", HikariDataSource.class)
                    .getHikariPoolMXBean()
                    .softEvictConnections();
            await().ignoreExceptions().until(() -> stored() == 0);
            mail.send("back");
            assertSent("back");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select 1 / 0",
                "insert into once values (1), (1)",
                "select pg_terminate_backend(pg_backend_pid())"
            })
    void callsFromAnAfterCommitCallbackRunThoughTheOldConnectionCannotCommit(String spoiler) throws Exception {
        try (var unused = start("postgresql", "plain", "auto-commit=true")) {
            jdbc.execute("create table once (number int unique deferrable initially deferred)");
            commit(
                    manager,
                    PROPAGATION_REQUIRED,
                    () -> afterCommit(() -> {
                        mail.send("first");
                        mail.send("second");
                        try {
                            jdbc.execute(spoiler);
                        } catch (DataAccessException handledByTheCallback) {
                            // The transaction's caller sees nothing of it.
                        }
                    }));
            assertSent("first", "second");
        }
    }

    @Test
    void anAfterCommitCallbackLearnsThatItsCallCannotBeCommitted() throws Exception {
        try (var unused = start("postgresql", "plain", "auto-commit=true")) {
            jdbc.execute("create table once (number int unique deferrable initially deferred)");
            Runnable callback = () -> {
                jdbc.execute("insert into once values (1), (1)");
                assertThatThrownBy(() -> mail.send("refused")).isInstanceOf(DataAccessException.class);
            };
            commit(manager, PROPAGATION_REQUIRED, () -> afterCommit(callback));
            assertSent();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "jpa", "manager first"})
    void aCallFromAnAfterCommitCallbackNeedsNoSecondConnection(String kind) throws Exception {
        try (var unused = start("mvcc", kind, "connections=1")) {
            commit(manager, PROPAGATION_REQUIRED, () -> afterCommit(() -> mail.send("callback")));
            assertSent("callback");
        }
    }

    @Test
    void aCallFromHibernateRunsIfItsTransactionCommitsWhicheverSideOfTheCommitItIsOn() throws Exception {
        try (var unused = start("postgresql", "jpa", "auto-commit=false")) {
            commit(
                    manager,
                    PROPAGATION_REQUIRED,
                    () -> aroundHibernatesCommit(() -> mail.send("before"), () -> mail.send("after")));
            assertSent("before", "after");

            Runnable failing = () -> {
                mail.send("undone");
                throw new IllegalArgumentException();
            };
            assertThatThrownBy(() ->
                            commit(manager, PROPAGATION_REQUIRED, () -> aroundHibernatesCommit(failing, () -> {})))
                    .hasRootCauseInstanceOf(IllegalArgumentException.class);
            assertSent();
        }
    }

    private void aroundHibernatesCommit(Runnable before, Runnable after) {
        EntityManagerFactoryUtils.getTransactionalEntityManager(context.getBean(EntityManagerFactory.class))
                .unwrap(Session.class)
                .getTransaction()
                .registerSynchronization(new Synchronization() {
                    @Override
                    public void beforeCompletion() {
                        before.run();
                    }

                    @Override
                    public void afterCompletion(int status) {
                        after.run();
                    }
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "jpa"})
    void aManagerThatIsNoBeanTakesCallsWhereAutoCommitIsOn(String kind) throws Exception {
        try (var unused = start("postgresql", kind, "auto-commit=true")) {
            manager = noBean(kind);
            commitsAndRollbacks();
            commit(manager, PROPAGATION_REQUIRED, () -> {
                afterCommit(() -> mail.send("callback"));
                afterCompletion(() -> mail.send("listener"));
            });
            rollBack(PROPAGATION_REQUIRED, () -> afterCompletion(() -> mail.send("rollback listener")));
            assertSent("callback", "listener", "rollback listener");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "jpa"})
    void aManagerThatIsNoBeanIsRefusedWhereAutoCommitIsOff(String kind) throws Exception {
        try (var unused = start("mvcc", kind, "auto-commit=false")) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> commit(noBean(kind), PROPAGATION_REQUIRED, () -> mail.send("unsure")))
                    .withMessageContaining("transaction manager a bean");
            assertSent();
        }
    }

    private PlatformTransactionManager noBean(String kind) {
        return kind.equals("jpa")
                ? new JpaTransactionManager(context.getBean(EntityManagerFactory.class))
                : new DataSourceTransactionManager(context.getBean(DataSource.class));
    }

    @Test
    void aCallInAJtaTransactionIsRefusedEvenAfterItUsedTheDataSource() throws Exception {
        try (var unused = start("mvcc", "plain", "auto-commit=true")) {
            refusedIn(global);
        }
    }

    private void commitsAndRollbacks() {
        mail.send("alone");
        commit(manager, PROPAGATION_REQUIRED, () -> mail.send("committed"));
        rollBack(PROPAGATION_REQUIRED, () -> mail.send("rolled back"));
        assertSent("alone", "committed");
    }

    private void withoutATransactionOfItsOwn() {
        rollBack(PROPAGATION_SUPPORTS, () -> {
            jdbc.execute("values (1)");
            mail.send("supports");
        });
        rollBack(PROPAGATION_REQUIRED, () -> {
            commit(manager, PROPAGATION_NOT_SUPPORTED, () -> mail.send("suspended"));
            commit(manager, PROPAGATION_SUPPORTS, () -> mail.send("joined"));
        });
        assertSent("supports", "suspended");
    }

    private void afterTheEnd() {
        commit(manager, PROPAGATION_REQUIRED, () -> {
            mail.send("before");
            context.publishEvent(new Ordered("first"));
            afterCommit(() -> {
                mail.send("callback");
                mail.send("same callback");
                // A worker finds only committed rows.
                await().until(() -> mail.sent().containsAll(List.of("callback", "same callback")));
            });
        });
        rollBack(PROPAGATION_REQUIRED, () -> context.publishEvent(new Ordered("second")));
        assertSent("before", "first committed", "callback", "same callback", "second rolled back");
    }

    /** The old connection is still bound, and Spring lets a new transaction join it that nobody will commit. */
    private void inTransactionsBegunAfterTheEnd() {
        Runnable listener = () -> {
            commit(manager, PROPAGATION_REQUIRED, () -> mail.send("joined"));
            mail.send("direct");
        };
        commit(manager, PROPAGATION_REQUIRED, () -> afterCompletion(listener));
        rollBack(PROPAGATION_REQUIRED, () -> afterCompletion(listener));
        assertSent("joined", "direct", "joined", "direct");

        List<Throwable> refusals = new CopyOnWriteArrayList<>();
        Runnable another = () -> refusals.add(
                catchThrowable(() -> commit(elsewhere, PROPAGATION_REQUIRED, () -> mail.send("elsewhere"))));
        commit(manager, PROPAGATION_REQUIRED, () -> {
            afterCommit(another);
            afterCompletion(another);
        });
        assertThat(refusals)
                .hasSize(2)
                .hasOnlyElementsOfType(IllegalStateException.class)
                .doesNotContainNull();
        assertSent();
    }

    private static void afterCompletion(Runnable listener) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCompletion(int status) {
                listener.run();
            }
        });
    }

    private void readOnly() {
        TransactionTemplate reading = new TransactionTemplate(manager);
        reading.setReadOnly(true);
        assertThatThrownBy(() -> reading.executeWithoutResult(status -> mail.send("read-only")))
                .isInstanceOf(DataAccessException.class)
                .hasMessageContaining("read-only");
        assertSent();
    }

    private void refusedIn(PlatformTransactionManager other) {
        for (Runnable before : List.<Runnable>of(() -> {}, () -> jdbc.execute("values (1)"))) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> commit(other, PROPAGATION_REQUIRED, () -> {
                        before.run();
                        mail.send("elsewhere");
                    }))
                    .withMessageContaining("primary DataSource");
        }
        assertSent();
    }

    private void savepoints() {
        commit(manager, PROPAGATION_REQUIRED, () -> {
            mail.send("before");
            rollBack(PROPAGATION_NESTED, () -> mail.send("undone"));
            commit(manager, PROPAGATION_NESTED, () -> mail.send("kept"));
        });
        assertSent("before", "kept");
    }

    private void newTransactions() {
        rollBack(PROPAGATION_REQUIRED, () -> {
            mail.send("outer");
            commit(manager, PROPAGATION_REQUIRES_NEW, () -> mail.send("inner"));
        });
        commit(
                manager,
                PROPAGATION_REQUIRED,
                () -> afterCommit(() -> {
                    rollBack(PROPAGATION_REQUIRES_NEW, () -> mail.send("undone"));
                    mail.send("resumed");
                }));
        assertSent("inner", "resumed");
    }

    private void aroundAnInnerTransactionOf(PlatformTransactionManager other) {
        Runnable inner = () -> commit(other, PROPAGATION_REQUIRED, () -> {
            mail.send("inside");
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCompletion() {
                    mail.send("before completion");
                }
            });
            afterCommit(() -> mail.send("callback"));
            afterCompletion(() -> mail.send("listener"));
        });
        rollBack(PROPAGATION_REQUIRED, () -> {
            mail.send("outer");
            inner.run();
        });
        assertSent();

        commit(manager, PROPAGATION_REQUIRED, () -> {
            inner.run();
            new TransactionTemplate(other).executeWithoutResult(status -> {
                mail.send("undone");
                status.setRollbackOnly();
            });
        });
        assertSent("inside", "before completion", "callback", "listener");
    }

    private ConfigurableApplicationContext start(String database, String kind, String setting)
            throws IOException, SQLException {
        if (database.equals("postgresql") && postgres == null) {
            postgres = Postgres.create();
        }
        String url = database.equals("postgresql")
                ? postgres.newDatabase()
                : "jdbc:hsqldb:mem:" + UUID.randomUUID() + ";hsqldb.tx=" + database;
        Class<?> mailType = kind.equals("manager first") ? MailAfterTheManager.class : Mail.class;
        context = App.durable(Sources.class, mailType, Listeners.class, kind.equals("jpa") ? Jpa.class : Jdbc.class)
                .with("url=" + url, "kind=" + kind, setting)
                .start();
        manager = context.getBean("manager", PlatformTransactionManager.class);
        elsewhere = context.getBean("elsewhere", PlatformTransactionManager.class);
        global = context.getBean("global", PlatformTransactionManager.class);
        jdbc = new JdbcTemplate(context.getBean(DataSource.class));
        mail = context.getBean(Mail.class);
        return context;
    }

    private void assertSent(String... texts) {
        await().pollInterval(Duration.ofMillis(5)).until(() -> stored() == 0);
        assertThat(mail.sent()).containsExactlyInAnyOrder(texts);
        mail.sent().clear();
    }

    private int stored() {
        return jdbc.queryForObject("select count(*) from pool_calls", Integer.class);
    }

    private void rollBack(int propagation, Runnable work) {
        TransactionTemplate template = new TransactionTemplate(manager);
        template.setPropagationBehavior(propagation);
        template.executeWithoutResult(status -> {
            work.run();
            status.setRollbackOnly();
        });
    }

    private static void commit(PlatformTransactionManager manager, int propagation, Runnable work) {
        TransactionTemplate template = new TransactionTemplate(manager);
        template.setPropagationBehavior(propagation);
        template.executeWithoutResult(status -> work.run());
    }

    private static void afterCommit(Runnable work) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                work.run();
            }
        });
    }
}
