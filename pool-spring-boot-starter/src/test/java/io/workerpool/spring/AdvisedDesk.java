package io.workerpool.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import jakarta.annotation.security.RolesAllowed;
import jakarta.validation.Valid;
import jakarta.validation.constraints.AssertTrue;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.security.access.annotation.Secured;
import org.springframework.security.access.prepost.PostAuthorize;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.access.prepost.PreFilter;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.validation.annotation.Validated;
import org.springframework.validation.beanvalidation.MethodValidationPostProcessor;

/** A bean under every common kind of advice, each of which notes that it ran. */
final class AdvisedDesk {

    private AdvisedDesk() {}

    record Step(String text, Thread thread) {}

    static final List<Step> STEPS = new CopyOnWriteArrayList<>();

    static void note(String text) {
        STEPS.add(new Step(text, Thread.currentThread()));
    }

    /** For the expressions in the annotations. */
    public static class Notes {
        public boolean add(String text) {
            note(text);
            return true;
        }
    }

    record Form(String text) {
        @AssertTrue
        boolean isFilledIn() {
            note("check: validation");
            return !text.isEmpty();
        }
    }

    record Published(String text) {}

    record Committed(String text) {}

    public interface Desk {
        @Transactional
        void write(String text);

        @Transactional
        @PreAuthorize("@notes.add('check: @PreAuthorize') and hasRole('CLERK')")
        void file(@Valid Form form);

        @PreFilter("@notes.add('check: @PreFilter') and filterObject != 'secret'")
        void print(List<String> pages);

        @Transactional
        @Secured("ROLE_CLERK")
        void stamp(String text);

        @Transactional
        @RolesAllowed("CLERK")
        void sign(String text);

        @Transactional
        @CacheEvict(cacheNames = "prices", condition = "@notes.add('cache')")
        void forget(String text);

        @EventListener
        void onPublished(Published event);

        @TransactionalEventListener
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        void onCommitted(Committed event);

        @Transactional
        @PreAuthorize("@notes.add('check: @PreAuthorize') and hasRole('CLERK')")
        @Cacheable(cacheNames = "prices", condition = "@notes.add('cache')")
        CompletableFuture<String> price(String text);

        @Transactional
        @PostAuthorize("@notes.add('@PostAuthorize') and hasRole('CLERK')")
        CompletableFuture<String> read(String text);
    }

    @Validated
    static class Plain implements Desk {
        @Override
        public void write(String text) {
            work(text);
        }

        @Override
        public void file(Form form) {
            work(form.text());
        }

        @Override
        public void print(List<String> pages) {
            work(pages.toString());
        }

        @Override
        public void stamp(String text) {
            work(text);
        }

        @Override
        public void sign(String text) {
            work(text);
        }

        @Override
        public void forget(String text) {
            work(text);
        }

        @Override
        public void onPublished(Published event) {
            work(event.text());
        }

        @Override
        public void onCommitted(Committed event) {
            work(event.text());
        }

        @Override
        public CompletableFuture<String> price(String text) {
            work(text);
            return completedFuture(text);
        }

        @Override
        public CompletableFuture<String> read(String text) {
            work(text);
            return completedFuture(text);
        }

        private static void work(String text) {
            Authentication user = SecurityContextHolder.getContext().getAuthentication();
            note("method with " + text + " as " + (user == null ? "nobody" : user.getName()));
            if (text.equals("broken")) {
                throw new IllegalStateException(text);
            }
        }
    }

    /** A durable method needs a name of its own, so the class cannot carry the annotation. */
    static class Durable extends Plain {
        @Override
        @PooledAsync(durable = "write", attempts = 1)
        public void write(String text) {
            super.write(text);
        }

        @Override
        @PooledAsync(durable = "file")
        public void file(Form form) {
            super.file(form);
        }

        @Override
        @PooledAsync(durable = "print")
        public void print(List<String> pages) {
            super.print(pages);
        }

        @Override
        @PooledAsync(durable = "stamp")
        public void stamp(String text) {
            super.stamp(text);
        }

        @Override
        @PooledAsync(durable = "sign")
        public void sign(String text) {
            super.sign(text);
        }

        @Override
        @PooledAsync(durable = "forget")
        public void forget(String text) {
            super.forget(text);
        }

        @Override
        @PooledAsync(durable = "published")
        public void onPublished(Published event) {
            super.onPublished(event);
        }

        @Override
        @PooledAsync(durable = "committed")
        public void onCommitted(Committed event) {
            super.onCommitted(event);
        }
    }

    @Aspect
    abstract static class NotingAspect {
        @Around("execution(* io.workerpool.spring.AdvisedDesk.Desk.*(..)) && args(argument)")
        public Object around(ProceedingJoinPoint call, Object argument) throws Throwable {
            note("enter " + getClass().getSimpleName() + " with " + argument);
            try {
                return call.proceed();
            } finally {
                note("leave " + getClass().getSimpleName());
            }
        }
    }

    @Aspect
    @Order(Ordered.HIGHEST_PRECEDENCE + 2)
    static class Highest extends NotingAspect {}

    /** Spring itself cannot bind the arguments of an aspect with this order. */
    @Aspect
    @Order(Ordered.HIGHEST_PRECEDENCE)
    static class VeryFirst {
        @Around("execution(* io.workerpool.spring.AdvisedDesk.Desk.*(..))")
        public Object around(ProceedingJoinPoint call) throws Throwable {
            note("enter VeryFirst");
            return call.proceed();
        }
    }

    @Aspect
    @Order(1)
    static class Order1 extends NotingAspect {}

    @Aspect
    @Order(100)
    static class Order100 extends NotingAspect {}

    @Aspect
    @Order(2000)
    static class Order2000 extends NotingAspect {}

    @Aspect
    static class Unordered extends NotingAspect {}

    static class TransactionNotes implements TransactionExecutionListener {
        @Override
        public void beforeBegin(TransactionExecution transaction) {
            noteIfAdvised(transaction, "begin");
        }

        @Override
        public void beforeCommit(TransactionExecution transaction) {
            noteIfAdvised(transaction, "commit");
        }

        @Override
        public void beforeRollback(TransactionExecution transaction) {
            noteIfAdvised(transaction, "rollback");
        }

        // The caller's own transaction has no name.
        private static void noteIfAdvised(TransactionExecution transaction, String text) {
            if (!transaction.getTransactionName().isEmpty()) {
                note(text);
            }
        }
    }

    @EnableCaching
    @Import({VeryFirst.class, Highest.class, Order1.class, Order100.class, Order2000.class, Unordered.class})
    static class Advice {
        @Bean
        Notes notes() {
            return new Notes();
        }

        @Bean
        static MethodValidationPostProcessor validation() {
            return new MethodValidationPostProcessor();
        }

        @Bean
        CacheManager caches() {
            return new ConcurrentMapCacheManager();
        }

        @Bean
        DriverManagerDataSource dataSource() {
            return new DriverManagerDataSource("jdbc:hsqldb:mem:" + UUID.randomUUID() + ";hsqldb.tx=mvcc");
        }

        @Bean
        DataSourceTransactionManager manager(DriverManagerDataSource dataSource) {
            var manager = new DataSourceTransactionManager(dataSource);
            manager.addListener(new TransactionNotes());
            return manager;
        }
    }

    @EnableTransactionManagement
    @EnableMethodSecurity(securedEnabled = true, jsr250Enabled = true)
    static class DefaultOrders {}

    @EnableTransactionManagement(order = 0)
    @EnableMethodSecurity(securedEnabled = true, jsr250Enabled = true, offset = 3000)
    static class ShiftedOrders {}
}
