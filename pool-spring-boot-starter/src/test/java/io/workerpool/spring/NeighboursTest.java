package io.workerpool.spring;

import static io.workerpool.spring.AnnotationTest.thread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.validation.ConstraintViolationException;
import jakarta.validation.constraints.NotBlank;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.aspectj.lang.JoinPoint;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.validation.annotation.Validated;

/** The annotation beside other advice, on one bean of a fully configured application. */
class NeighboursTest {

    @Validated
    static class Orders {
        private final JdbcTemplate database;

        Orders(JdbcTemplate database) {
            this.database = database;
        }

        @PooledAsync
        @Transactional
        public CompletableFuture<String> insert(int id, boolean fail) {
            database.update("insert into orders values (?)", id);
            if (fail) {
                throw new IllegalStateException("out of stock");
            }
            return thread();
        }

        @PooledAsync
        @PreAuthorize("hasRole('CLERK')")
        public CompletableFuture<String> ship(@NotBlank String address) {
            return thread();
        }

        @PooledAsync
        @Cacheable("prices")
        public CompletableFuture<Integer> price(String item, AtomicInteger lookUps) {
            return CompletableFuture.completedFuture(lookUps.incrementAndGet());
        }

        @PooledAsync
        public CompletableFuture<String> audited(String item) {
            return thread();
        }
    }

    // An order ahead of the hand-over must not take the transaction away from the worker.
    @Aspect
    @EnableMethodSecurity
    @EnableCaching
    @EnableTransactionManagement(order = 0, proxyTargetClass = true)
    static class Audit {
        final List<String> lines = new CopyOnWriteArrayList<>();

        @Bean
        static CacheManager caches() {
            return new ConcurrentMapCacheManager();
        }

        @Before("execution(* io.workerpool.spring.NeighboursTest.Orders.audited(..)) && args(item)")
        void record(JoinPoint call, String item) {
            lines.add(call.getSignature().getName() + " " + item + " on " + thread().join());
        }
    }

    private static ConfigurableApplicationContext context;
    private static Orders orders;
    private static JdbcTemplate database;

    @BeforeAll
    static void start() {
        context = App.fullyConfigured(Orders.class, Audit.class)
                .with("pool.instances.orders.capacity=1")
                .start();
        orders = context.getBean(Orders.class);
        database = context.getBean(JdbcTemplate.class);
        database.execute("create table orders (id int)");
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    @Test
    void aFailureRollsBackTheWorkersTransaction() {
        assertThatThrownBy(orders.insert(1, true)::join).hasRootCauseMessage("out of stock");

        assertThat(rows(1)).isZero();
    }

    @Test
    void theWorkersTransactionCommitsWhateverTheCallersDoes() {
        context.getBean(TransactionTemplate.class).executeWithoutResult(callers -> {
            assertThat(orders.insert(2, false).join()).isEqualTo("orders-1");
            callers.setRollbackOnly();
        });

        assertThat(rows(2)).isOne();
    }

    static class InACycle {
        @Autowired
        Partner partner;

        @PooledAsync
        @Transactional
        public CompletableFuture<Boolean> hasTransaction() {
            return CompletableFuture.completedFuture(TransactionSynchronizationManager.isActualTransactionActive());
        }
    }

    record Partner(InACycle other) {}

    @Test
    void theTransactionIsTheWorkersAlsoForABeanInACycle() {
        try (var cyclic = App.fullyConfigured(InACycle.class, Partner.class, Audit.class)
                .with("spring.main.allow-circular-references=true")
                .start()) {
            assertThat(cyclic.getBean(InACycle.class).hasTransaction().join()).isTrue();
        }
    }

    @Test
    void aDenialReachesTheCallerBeforeValidation() {
        as(
                "ROLE_GUEST",
                () -> assertThatExceptionOfType(AccessDeniedException.class).isThrownBy(() -> orders.ship("")));
    }

    @Test
    void anInvalidArgumentReachesTheCaller() {
        as("ROLE_CLERK", () -> {
            assertThatExceptionOfType(ConstraintViolationException.class).isThrownBy(() -> orders.ship(""));
            assertThat(orders.ship("Main Street").join()).isEqualTo("orders-1");
        });
    }

    @Test
    void anAspectThatBindsArgumentsRunsOnTheWorker() {
        orders.audited("lamp").join();

        assertThat(context.getBean(Audit.class).lines).containsExactly("audited lamp on orders-1");
    }

    @Test
    void aCachedResultSparesTheMethod() {
        AtomicInteger lookUps = new AtomicInteger();

        assertThat(orders.price("lamp", lookUps).join()).isOne();
        assertThat(orders.price("lamp", lookUps).join()).isOne();
        assertThat(orders.price("desk", lookUps).join()).isEqualTo(2);
    }

    private static void as(String role, Runnable body) {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("ann", "", role));
        try {
            body.run();
        } finally {
            SecurityContextHolder.clearContext();
        }
    }

    private static Integer rows(int id) {
        return database.queryForObject("select count(*) from orders where id = ?", Integer.class, id);
    }
}
