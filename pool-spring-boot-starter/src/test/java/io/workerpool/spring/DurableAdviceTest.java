package io.workerpool.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;

import io.micrometer.tracing.Tracer;
import jakarta.annotation.PostConstruct;
import jakarta.validation.ConstraintViolationException;
import jakarta.validation.Valid;
import jakarta.validation.constraints.AssertTrue;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.prepost.PostAuthorize;
import org.springframework.security.access.prepost.PostFilter;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.validation.annotation.Validated;
import org.springframework.validation.beanvalidation.MethodValidationPostProcessor;

/** Durable methods on every kind of bean, and beside other advice. */
class DurableAdviceTest {

    private static final BlockingQueue<Object> SEEN = new LinkedBlockingQueue<>();

    @EnableTransactionManagement
    static class Database {
        @Bean
        DriverManagerDataSource dataSource() {
            return new DriverManagerDataSource("jdbc:hsqldb:mem:" + UUID.randomUUID() + ";hsqldb.tx=mvcc");
        }

        @Bean
        DataSourceTransactionManager manager(DriverManagerDataSource dataSource) {
            return new DataSourceTransactionManager(dataSource);
        }
    }

    public interface Shipping {
        void ship(String parcel);
    }

    static class Shipper implements Shipping {
        @Override
        @Transactional
        @PooledAsync(durable = "ship")
        public void ship(String parcel) {
            SEEN.add(parcel + " in a transaction: " + isActualTransactionActive());
        }
    }

    @Aspect
    static class Watcher {
        @Before("execution(* io.workerpool.spring.DurableAdviceTest.Shipping.ship(..)) && args(parcel)")
        public void watch(String parcel) {
            SEEN.add(parcel + " on " + Thread.currentThread().getName().replaceAll("\\d", ""));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void transactionsAndAspectsApplyOnceAndOnTheWorker(boolean subclass) throws InterruptedException {
        try (ConfigurableApplicationContext context = app(Shipper.class, Watcher.class)
                .with("spring.aop.proxy-target-class=" + subclass)
                .start()) {
            Shipping shipping = context.getBean(Shipping.class);
            assertThat(AopUtils.isCglibProxy(shipping)).isEqualTo(subclass);

            shipping.ship("tea");

            assertThat(next()).isEqualTo("tea on default-");
            assertThat(next()).isEqualTo("tea in a transaction: true");
        }
    }

    /** Valid only on the thread that has the caller's user, so that a second check would fail. */
    record Form(@AssertTrue boolean signed) {
        @AssertTrue
        boolean hasUser() {
            return SecurityContextHolder.getContext().getAuthentication() != null;
        }
    }

    @EnableMethodSecurity
    static class Checks {
        @Bean
        static MethodValidationPostProcessor validation() {
            return new MethodValidationPostProcessor();
        }
    }

    @Validated
    static class Guarded {
        @PreAuthorize("hasRole('CLERK')")
        @PooledAsync(durable = "file")
        public void file(@Valid Form form) {
            SEEN.add("filed by " + SecurityContextHolder.getContext().getAuthentication());
        }
    }

    @Test
    void accessAndValidityAreCheckedOnTheCallerOnly() throws InterruptedException {
        try (ConfigurableApplicationContext context =
                app(Checks.class, Guarded.class).start()) {
            Guarded guarded = context.getBean(Guarded.class);
            signIn("ROLE_GUEST");
            assertThatThrownBy(() -> guarded.file(new Form(true))).isInstanceOf(AccessDeniedException.class);
            signIn("ROLE_CLERK");
            assertThatThrownBy(() -> guarded.file(new Form(false))).isInstanceOf(ConstraintViolationException.class);

            guarded.file(new Form(true));

            assertThat(next()).isEqualTo("filed by null");
        }
    }

    @Lazy
    static class Sleeper {
        @PooledAsync(durable = "lazy")
        void run() {
            SEEN.add("lazy");
        }
    }

    @Scope("prototype")
    static class Prototype {
        @PooledAsync(durable = "prototype")
        void run() {
            SEEN.add("prototype");
        }
    }

    @Scope(value = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
    static class Scoped {
        @PooledAsync(durable = "scoped")
        public void run() {
            SEEN.add("scoped");
        }
    }

    static class Early {
        @Autowired
        Sleeper sleeper;

        @Autowired
        Prototype prototype;

        @Autowired
        Scoped scoped;

        @PostConstruct
        void call() {
            sleeper.run();
            prototype.run();
            scoped.run();
        }
    }

    @Test
    void beansOfAnyScopeTakeCallsFromPostConstruct() throws InterruptedException {
        try (var unused =
                app(Early.class, Sleeper.class, Prototype.class, Scoped.class).start()) {
            assertThat(List.of(next(), next(), next())).containsExactlyInAnyOrder("lazy", "prototype", "scoped");
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Sleeper.class, Shipper.class})
    void aStoredCallWakesItsLazyBean(Class<?> bean) throws InterruptedException {
        DriverManagerDataSource shared = new Database().dataSource();
        try (ConfigurableApplicationContext first =
                App.durable(bean).withBean("dataSource", shared).start()) {
            first.getBean(Pools.class).get("default").pause();
            if (first.getBean(bean) instanceof Sleeper sleeper) {
                sleeper.run();
            } else {
                first.getBean(Shipping.class).ship("tea");
            }
        }
        assertThat(SEEN).isEmpty();

        try (var unused = App.durable(bean)
                .withBean("dataSource", shared)
                .with("spring.main.lazy-initialization=true", "spring.aop.proxy-target-class=false")
                .start()) {
            assertThat(next()).isNotNull();
        }
    }

    static class Ping {
        @Autowired
        Pong pong;

        @PooledAsync(durable = "ping")
        void ping(int left) {
            SEEN.add(DurableCall.current().id());
            if (left > 0) {
                pong.pong(left - 1);
            }
        }
    }

    static class Pong {
        @Autowired
        Ping ping;

        @PooledAsync(durable = "pong")
        void pong(int left) {
            SEEN.add(DurableCall.current().id());
            ping.ping(left);
        }
    }

    @Test
    void durableMethodsInACycleStoreEachOthersCalls() throws InterruptedException {
        try (ConfigurableApplicationContext context = app(Ping.class, Pong.class)
                .with("spring.main.allow-circular-references=true")
                .start()) {
            context.getBean(Ping.class).ping(1);

            assertThat(List.of(next(), next(), next())).doesNotHaveDuplicates();
        }
    }

    record Parcel(long weight) {}

    abstract static class Handler<T> {
        @SuppressWarnings("unchecked") // The array does not leave the test.
        @PooledAsync(durable = "handle")
        public void handle(T one, List<? extends T> some, List<T>[] lists, T... more) {
            SEEN.add(List.of(one, some.get(0), lists[0].get(0), more[0]));
        }
    }

    static class Parcels extends Handler<Parcel> {}

    @Test
    @SuppressWarnings({"unchecked", "rawtypes"}) // An array of lists.
    void theBeansClassBindsTypeVariables() throws InterruptedException {
        try (ConfigurableApplicationContext context = app(Parcels.class).start()) {
            Parcel parcel = new Parcel(1);

            context.getBean(Parcels.class).handle(parcel, List.of(parcel), new List[] {List.of(parcel)}, parcel);

            assertThat(next()).isEqualTo(List.of(parcel, parcel, parcel, parcel));
        }
    }

    public interface Receiver<T> {
        void receive(T value);
    }

    static class Depot implements Receiver<Parcel> {
        @Override
        @PooledAsync(durable = "receive")
        public void receive(Parcel parcel) {
            SEEN.add(parcel);
        }
    }

    public static class Shelf {
        @PooledAsync(durable = "receive")
        public void receive(Parcel parcel) {
            SEEN.add(parcel);
        }
    }

    static class InheritingDepot extends Shelf implements Receiver<Parcel> {}

    @ParameterizedTest
    @ValueSource(classes = {Depot.class, InheritingDepot.class})
    @SuppressWarnings("unchecked") // Both beans receive parcels.
    void aStoredCallRunsThroughTheProxyOfAGenericInterface(Class<?> bean) throws InterruptedException {
        try (var context = app(bean).with("spring.aop.proxy-target-class=false").start()) {
            Receiver<Parcel> receiver = context.getBean(Receiver.class);
            assertThat(AopUtils.isJdkDynamicProxy(receiver)).isTrue();

            receiver.receive(new Parcel(2));

            assertThat(next()).isEqualTo(new Parcel(2));
        }
    }

    static class CheckedAfter {
        @PostAuthorize("hasRole('CLERK')")
        @PooledAsync(durable = "file")
        public void file() {}
    }

    @PostFilter("filterObject == authentication.name")
    static class FilteredAfter {
        @PooledAsync(durable = "file")
        public void file() {}
    }

    @Test
    void aCheckAfterTheRunStopsTheStart() {
        assertThat(app(Checks.class, CheckedAfter.class).failure())
                .contains("CheckedAfter.file() is durable and has @PostAuthorize", "no user", "Use @PreAuthorize");
        assertThat(app(Checks.class, FilteredAfter.class).failure())
                .contains("FilteredAfter.file() is durable and has @PostFilter");
    }

    static class Traced {
        @Autowired
        Tracer tracer;

        @PooledAsync(durable = "traced")
        void run() {
            SEEN.add(tracer.currentSpan().context().spanId());
        }
    }

    @Test
    void theMethodRunsInASpanOfItsOwn() throws InterruptedException {
        try (ConfigurableApplicationContext context = app(
                        Traced.class, CallSpansTest.Reported.class, CallSpansTest.Bridge.class)
                .start()) {
            context.getBean(Traced.class).run();

            Object id = next();
            await().untilAsserted(() -> assertThat(context.getBean(CallSpansTest.Reported.class).ended)
                    .singleElement()
                    .satisfies(span -> assertThat(span.id()).isEqualTo(id)));
        }
    }

    @AfterEach
    void nothingElseRan() {
        List<Object> left = List.copyOf(SEEN);
        SEEN.clear();
        assertThat(left).isEmpty();
    }

    private static App app(Class<?>... beans) {
        return App.durable(beans).and(Database.class);
    }

    private static void signIn(String role) {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("ann", "secret", role));
    }

    private static Object next() throws InterruptedException {
        Object seen = SEEN.poll(10, SECONDS);
        assertThat(seen).as("the next run").isNotNull();
        return seen;
    }
}
