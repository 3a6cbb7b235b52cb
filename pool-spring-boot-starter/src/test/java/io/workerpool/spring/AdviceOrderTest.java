package io.workerpool.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.prepost.PostAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/** Applications whose data is right only if their advice keeps its order around the transaction. */
class AdviceOrderTest {

    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    /** One database for each tenant, which knows its owner. Each connection is a new session. */
    static class Databases {
        @Bean
        DataSource dataSource() {
            var routing = new AbstractRoutingDataSource() {
                @Override
                protected Object determineCurrentLookupKey() {
                    return TENANT.get();
                }
            };
            routing.setDefaultTargetDataSource(databaseOf("nobody"));
            routing.setTargetDataSources(Map.of("acme", databaseOf("acme")));
            return routing;
        }

        @Bean
        DataSourceTransactionManager manager(DataSource dataSource) {
            return new DataSourceTransactionManager(dataSource);
        }

        @Bean
        JdbcTemplate database(DataSource dataSource) {
            return new JdbcTemplate(dataSource);
        }

        private static DataSource databaseOf(String owner) {
            var dataSource = new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
            var database = new JdbcTemplate(dataSource);
            database.execute("create table entries (id int)");
            database.execute("create table owners (name varchar(10))");
            database.update("insert into owners values (?)", owner);
            return dataSource;
        }
    }

    @EnableMethodSecurity
    @EnableTransactionManagement(order = 0)
    static class TransactionFirst {}

    @EnableTransactionManagement
    static class TransactionLast {}

    static class Ledger {
        private final JdbcTemplate database;

        Ledger(JdbcTemplate database) {
            this.database = database;
        }

        @Transactional
        @PostAuthorize("hasRole('CLERK')")
        public void write() {
            database.update("insert into entries values (1)");
        }

        @Transactional
        public String tenantOfConnection() {
            return database.queryForObject("select @tenant", String.class);
        }

        @PooledAsync
        @Transactional
        public CompletableFuture<String> tenantOfConnectionLater() {
            return completedFuture(tenantOfConnection());
        }

        @PooledAsync
        @Transactional
        public CompletableFuture<String> ownerOfDatabase(String tenant) {
            return completedFuture(database.queryForObject("select name from owners", String.class));
        }
    }

    @Aspect
    @Order(100)
    static class TenantOnConnection {
        private final JdbcTemplate database;

        TenantOnConnection(JdbcTemplate database) {
            this.database = database;
        }

        @Before("execution(* io.workerpool.spring.AdviceOrderTest.Ledger.tenantOfConnection*())")
        public void setTenant() {
            database.execute("set @tenant = 'acme'");
        }
    }

    @Aspect
    @Order(1)
    static class TenantRouter {
        @Around("execution(* io.workerpool.spring.AdviceOrderTest.Ledger.*(..)) && args(tenant)")
        public Object route(ProceedingJoinPoint call, String tenant) throws Throwable {
            TENANT.set(tenant);
            try {
                return call.proceed();
            } finally {
                TENANT.remove();
            }
        }
    }

    @Test
    void aDeniedWriteBesideAPooledMethodRollsBack() {
        try (var context = app(TransactionFirst.class).start()) {
            JdbcTemplate database = context.getBean(JdbcTemplate.class);
            SecurityContextHolder.getContext()
                    .setAuthentication(new TestingAuthenticationToken("ann", "", "ROLE_GUEST"));

            assertThatThrownBy(context.getBean(Ledger.class)::write).isInstanceOf(AccessDeniedException.class);

            assertThat(database.queryForList("select id from entries")).isEmpty();
        }
    }

    @Test
    void anAspectBehindTheTransactionGetsItsConnection() throws Exception {
        try (var context = app(TransactionFirst.class, TenantOnConnection.class).start()) {
            Ledger ledger = context.getBean(Ledger.class);

            assertThat(ledger.tenantOfConnection()).isEqualTo("acme");
            assertThat(ledger.tenantOfConnectionLater().get(10, SECONDS)).isEqualTo("acme");
        }
    }

    @Test
    void anAspectInFrontOfTheTransactionPicksItsDatabase() throws Exception {
        try (var context = app(TransactionLast.class, TenantRouter.class).start()) {
            assertThat(context.getBean(Ledger.class).ownerOfDatabase("acme").get(10, SECONDS))
                    .isEqualTo("acme");
        }
    }

    @AfterEach
    void signOut() {
        SecurityContextHolder.clearContext();
    }

    private static App app(Class<?>... beans) {
        return App.of(Databases.class, Ledger.class).and(beans);
    }
}
