package io.workerpool.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.verify;

import io.workerpool.spring.contract.StoredCalls;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;
import org.springframework.test.util.AopTestUtils;

/** A mock in place of a durable bean needs no database and claims no calls. A spy is the real bean. */
class MockedBeansTest {

    private static final BlockingQueue<String> RAN = new LinkedBlockingQueue<>();

    static class Mail {
        @PooledAsync(durable = "send")
        public void send(String text) {
            RAN.add(text + ", attempt " + DurableCall.current().attempt());
        }
    }

    @Scope(scopeName = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
    static class ScopedMail extends Mail {}

    static class Printer {
        @PooledAsync(durable = "print")
        public void print() {
            RAN.add("printed");
        }
    }

    static class MockFromMethod {
        @Bean
        Mail mail() {
            return mock(Mail.class);
        }
    }

    static class LazyMock {
        @Bean
        @Lazy
        Mail mail() {
            return mock(Mail.class);
        }
    }

    static class MockFromFactory implements FactoryBean<Mail> {
        @Override
        public Mail getObject() {
            return mock(Mail.class);
        }

        @Override
        public Class<?> getObjectType() {
            return Mail.class;
        }
    }

    static class SpyFromMethod {
        @Bean
        Mail mail() {
            return spy(new Mail());
        }
    }

    static class Database {
        @Bean
        DataSource dataSource() {
            return newDatabase();
        }
    }

    /** Has a call of {@code send} that is due, as another instance would have stored it. */
    static class DatabaseWithACall {
        @Bean
        DataSource dataSource() {
            DataSource database = newDatabase();
            try (var other =
                    App.durable(Mail.class).withBean("dataSource", database).start()) {
                other.getBean(Pools.class).get("default").pause();
                other.stop();
                other.getBean(Mail.class).send("real");
            }
            return database;
        }
    }

    @AfterEach
    void forget() {
        RAN.clear();
    }

    @ParameterizedTest
    @ValueSource(classes = {MockFromMethod.class, LazyMock.class, MockFromFactory.class})
    void aDeclaredMockNeedsNoDataSourceAndGetsItsCallsAtOnce(Class<?> configuration) {
        try (var context = App.durable(configuration).start()) {
            Mail mail = context.getBean(Mail.class);
            mail.send("a");

            verify(AopTestUtils.<Mail>getUltimateTargetObject(mail)).send("a");
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {MockFromMethod.class, LazyMock.class, MockFromFactory.class})
    void aDeclaredMockLeavesStoredCallsAlone(Class<?> configuration) throws InterruptedException {
        try (var context = App.durable(configuration, Printer.class, DatabaseWithACall.class)
                .start()) {
            assertThatOnlyThePrinterIsServed(context);
        }
    }

    @Test
    void aDeclaredSpyRunsStoredCalls() throws InterruptedException {
        try (var context =
                App.durable(SpyFromMethod.class, DatabaseWithACall.class).start()) {
            assertThat(RAN.poll(20, SECONDS)).isEqualTo("real, attempt 1");
            verify(AopTestUtils.<Mail>getUltimateTargetObject(context.getBean(Mail.class)))
                    .send("real");
        }
    }

    @Nested
    @DirtiesContext
    @SpringJUnitConfig({App.StarterOnly.class, App.Durable.class, Mail.class})
    class MockitoBeanWithoutADatabase {
        @MockitoBean
        private Mail mail;

        @Test
        void starts(@Autowired ApplicationContext context) {
            context.getBean(Mail.class).send("a");

            verify(mail).send("a");
        }
    }

    @Nested
    @DirtiesContext
    @SpringJUnitConfig({App.StarterOnly.class, App.Durable.class, ScopedMail.class})
    class MockitoBeanForAScopedProxy {
        @MockitoBean
        private ScopedMail mail;

        @Test
        void starts(@Autowired ApplicationContext context) {
            context.getBean(Mail.class).send("a");

            verify(mail).send("a");
        }
    }

    @Nested
    @DirtiesContext
    @SpringJUnitConfig({App.StarterOnly.class, App.Durable.class, Mail.class, Printer.class, DatabaseWithACall.class})
    @MockitoBean(types = Mail.class)
    class MockitoBeanWithADatabase {
        @Test
        void leavesStoredCallsAlone(@Autowired ApplicationContext context) throws InterruptedException {
            assertThatOnlyThePrinterIsServed(context);
        }
    }

    @Nested
    @DirtiesContext
    @SpringJUnitConfig({App.StarterOnly.class, App.Durable.class, Mail.class, Database.class})
    class SpyBean {
        @MockitoSpyBean
        private Mail mail;

        @Test
        void storesAndRunsItsCalls() throws InterruptedException {
            mail.send("a");

            assertThat(RAN.poll(20, SECONDS)).isEqualTo("a, attempt 1");
        }
    }

    private static void assertThatOnlyThePrinterIsServed(ApplicationContext context) throws InterruptedException {
        context.getBean(Printer.class).print();

        assertThat(RAN.poll(20, SECONDS)).isEqualTo("printed");
        assertThat(context.getBean(StoredCalls.class)
                        .methodsOf(context.getBean(Pools.class).get("default")))
                .extracting(method -> method.storedName())
                .containsExactly("print");
        Map<String, Object> row = new JdbcTemplate(context.getBean(DataSource.class))
                .queryForMap("select picked, version from pool_calls where task_name = 'send'");
        assertThat(row).containsEntry("picked", false).containsEntry("version", 1L);
    }

    private static DataSource newDatabase() {
        return new DriverManagerDataSource("jdbc:hsqldb:mem:" + UUID.randomUUID());
    }
}
