package io.workerpool.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.workerpool.Pool;
import io.workerpool.spring.AnnotationTest.Calls;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.transaction.support.SimpleTransactionStatus;

class ContextTest {

    private static final ThreadLocal<Object> TENANT = new ThreadLocal<>();
    private static final String NOTHING = "null null null null";

    /** The ways in which a task reaches a pool. */
    enum Way {
        ANNOTATION,
        CONFIGURED_POOL,
        OWN_POOL;

        CompletableFuture<String> submit(ConfigurableApplicationContext context, Callable<String> body)
                throws Exception {
            return this == ANNOTATION
                    ? context.getBean(Calls.class).completable(() -> completedFuture(body.call()))
                    : pool(context).submit(body);
        }

        Pool pool(ConfigurableApplicationContext context) {
            return context.getBean(Pools.class).get(this == OWN_POOL ? "reports" : "default");
        }
    }

    private static ConfigurableApplicationContext context;

    private static App app() {
        return App.of(Calls.class, BeansTest.OwnPool.class).with("pool.instances.default.capacity=1");
    }

    @BeforeAll
    static void start() {
        context = app().start();
        // After the start, as an application may do.
        ContextRegistry.getInstance().registerThreadLocalAccessor("tenant", TENANT);
    }

    @AfterAll
    static void stop() {
        ContextRegistry.getInstance().removeThreadLocalAccessor("tenant");
        context.close();
    }

    // Each test has a thread of its own, so what it sets needs no undoing.
    static void become(String name) {
        MDC.put("order", name);
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken(name, ""));
        LocaleContextHolder.setLocale(Locale.forLanguageTag(name));
        TENANT.set(name);
    }

    private static String seen() {
        Authentication user = SecurityContextHolder.getContext().getAuthentication();
        LocaleContext locale = LocaleContextHolder.getLocaleContext();
        return MDC.get("order") + " " + (user == null ? null : user.getName()) + " "
                + (locale == null ? null : locale.getLocale()) + " " + TENANT.get();
    }

    @ParameterizedTest
    @EnumSource
    void aQueuedTaskRunsAsItsSubmitterWasAtTheTime(Way way) throws Exception {
        try (var gate = new Gate()) {
            way.pool(context).addTask(gate::pass);
            become("ann");
            CompletableFuture<String> first = way.submit(context, ContextTest::seen);
            become("bob");
            CompletableFuture<String> second = way.submit(context, ContextTest::seen);
            gate.open();

            assertThat(first.get()).isEqualTo("ann ann ann ann");
            assertThat(second.get()).isEqualTo("bob bob bob bob");
        }
    }

    @Test
    void aTaskCannotChangeItsSubmittersContext() {
        become("ann");
        Way.OWN_POOL.pool(context).submitTask(() -> become("bob")).join();

        assertThat(seen()).isEqualTo("ann ann ann ann");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatATaskSetsIsGoneWhenItEndsAndWhatItsCallbackSetsBeforeTheNextStarts(boolean propagate) throws Exception {
        try (var own = app().with("pool.defaults.propagate-context=" + propagate)
                        .start();
                var gate = new Gate()) {
            Pool pool = Way.CONFIGURED_POOL.pool(own);
            CompletableFuture<String> afterTask = pool.submitTask(() -> {
                        gate.pass();
                        become("ann");
                    })
                    .thenApply(unused -> {
                        String left = seen();
                        become("bob");
                        return left;
                    });
            CompletableFuture<String> next = pool.submit(ContextTest::seen);
            gate.open();

            assertThat(next.get()).isEqualTo(NOTHING);
            assertThat(afterTask.get()).isEqualTo(NOTHING);
        }
    }

    @Test
    void aWorkerInheritsNothingFromTheSubmitterThatStartedIt() throws Exception {
        try (var own = app().start()) {
            ThreadLocal<String> inheritable = new InheritableThreadLocal<>();
            Pool pool = Way.CONFIGURED_POOL.pool(own);
            Thread ann = new Thread(() -> {
                become("ann");
                inheritable.set("ann");
                pool.addTask(() -> {});
            });
            ann.start();
            ann.join();

            assertThat(pool.submit(() -> inheritable.get() + " " + seen()).get())
                    .isEqualTo("null " + NOTHING);
        }
    }

    @Test
    void propagationIsSetPerPoolAndTheDefaultCoversOwnPools() throws Exception {
        try (var own = app().with(
                        "pool.defaults.propagate-context=false", "pool.instances.default.propagate-context=true")
                .start()) {
            become("ann");

            assertThat(Way.OWN_POOL.submit(own, ContextTest::seen).get()).isEqualTo(NOTHING);
            assertThat(Way.ANNOTATION.submit(own, ContextTest::seen).get()).isEqualTo("ann ann ann ann");
        }
    }

    @Test
    void aPoolRegisteredAsASingletonCarriesContextToo() {
        try (Pool pool = Pool.of(1, 1);
                var unused = App.of()
                        .withInitializer(own -> own.getBeanFactory().registerSingleton("ready", pool))
                        .start()) {
            become("ann");

            assertThat(pool.submit(ContextTest::seen).join()).isEqualTo("ann ann ann ann");
        }
    }

    @Test
    void aContextThatCannotBeRestoredFailsItsTaskAndTheNextRunsClean() throws Exception {
        RuntimeException broken = new IllegalStateException("no such tenant");
        Pool pool = Way.CONFIGURED_POOL.pool(context);
        ContextRegistry.getInstance()
                .registerThreadLocalAccessor(
                        "broken",
                        TENANT::get,
                        value -> {
                            throw broken;
                        },
                        () -> {});
        try {
            FutureTask<String> asNobody =
                    new FutureTask<>(() -> pool.submit(ContextTest::seen).join());
            become("ann");

            assertThatThrownBy(pool.submit(ContextTest::seen)::get).cause().isSameAs(broken);
            new Thread(asNobody).start();
            assertThat(asNobody.get()).isEqualTo(NOTHING);
        } finally {
            ContextRegistry.getInstance().removeThreadLocalAccessor("broken");
        }
    }

    /** Opens a scope for each value, also for none, and has a root value where no scope is open. */
    static class Scopes implements ThreadLocalAccessor<String> {
        static final ThreadLocal<Deque<String>> OPEN = ThreadLocal.withInitial(ArrayDeque::new);

        @Override
        public Object key() {
            return "scopes";
        }

        @Override
        public String getValue() {
            return OPEN.get().isEmpty() ? "root" : OPEN.get().peek();
        }

        @Override
        public void setValue(String value) {
            OPEN.get().push(value);
        }

        @Override
        public void setValue() {
            OPEN.get().push("root");
        }

        @Override
        public void restore() {
            OPEN.get().pop();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyScopeThatAnAccessorOpensIsClosed(boolean propagate) {
        ContextRegistry.getInstance().registerThreadLocalAccessor(new Scopes());
        try (var own =
                app().with("pool.defaults.propagate-context=" + propagate).start()) {
            Pool pool = Way.CONFIGURED_POOL.pool(own);

            for (int task = 0; task < 3; task++) {
                assertThat(pool.submit(() -> List.copyOf(Scopes.OPEN.get())).join())
                        .containsExactly("root");
            }
        } finally {
            ContextRegistry.getInstance().removeThreadLocalAccessor("scopes");
        }
    }

    @Test
    void anObservationWhoseScopeCannotCloseDoesNotReachTheNextTask() {
        ObservationRegistry registry = ObservationRegistry.create();
        registry.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context any) {
                return true;
            }

            @Override
            public void onScopeClosed(Observation.Context any) {
                throw new IllegalStateException("the handler is broken");
            }
        });
        try (var own = app().start()) {
            Pool pool = Way.CONFIGURED_POOL.pool(own);
            pool.submitTask(() -> Observation.start("left open", registry).openScope())
                    .join();

            assertThat(pool.submit(registry::getCurrentObservation).join()).isNull();
        }
    }

    @Test
    void aLiveObjectStaysBehindWhicheverAccessorOffersIt() {
        for (Object live : List.of(new MockHttpServletRequest(), new SimpleTransactionStatus())) {
            TENANT.set(live);

            assertThat(Way.OWN_POOL.pool(context).submit(TENANT::get).join()).isNull();
        }
    }

    @Test
    void aSecurityContextThatAllThreadsShareIsLeftAlone() {
        SecurityContextHolderStrategy usual = SecurityContextHolder.getContextHolderStrategy();
        SecurityContextHolder.setStrategyName(SecurityContextHolder.MODE_GLOBAL);
        try {
            become("ann");
            Way.OWN_POOL.pool(context).submitTask(() -> {}).join();

            assertThat(seen()).isEqualTo("ann ann ann ann");
        } finally {
            SecurityContextHolder.setContextHolderStrategy(usual);
        }
    }

    static class OwnHolder implements SecurityContextHolderStrategy {
        private static final ThreadLocal<SecurityContext> HELD = ThreadLocal.withInitial(SecurityContextImpl::new);

        @Override
        public void clearContext() {
            HELD.remove();
        }

        @Override
        public SecurityContext getContext() {
            return HELD.get();
        }

        @Override
        public void setContext(SecurityContext context) {
            HELD.set(context);
        }

        @Override
        public SecurityContext createEmptyContext() {
            return new SecurityContextImpl();
        }
    }

    @Test
    void theUserInASecurityHolderBeanGoesAlong() {
        try (var own = App.of(OwnHolder.class).start()) {
            OwnHolder holder = own.getBean(OwnHolder.class);
            holder.getContext().setAuthentication(new TestingAuthenticationToken("ann", ""));

            assertThat(own.getBean(Pool.class)
                            .submit(() ->
                                    holder.getContext().getAuthentication().getName())
                            .join())
                    .isEqualTo("ann");
        }
    }

    @Test
    void aDecoratorWrapsOnePoolsTasksInsideTheContextAndCannotHideAFailure() throws Exception {
        try (var own = app().start()) {
            List<String> steps = new CopyOnWriteArrayList<>();
            own.getBean(Pools.class).decorate("default", task -> () -> {
                steps.add("before " + MDC.get("order"));
                try {
                    task.run();
                } catch (RuntimeException swallowed) {
                    steps.add("caught");
                }
            });
            own.getBean(Pools.class).decorate("reports", task -> task);
            IOException failure = new IOException("no route");
            become("ann");

            for (Way way : Way.values()) {
                assertThatThrownBy(way.submit(own, () -> {
                            throw failure;
                        })::get)
                        .cause()
                        .isSameAs(failure);
            }
            assertThat(steps).containsExactly("before ann", "caught", "before ann", "caught");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aStageHasTheContextOfWhoeverAttachedItAndItsThreadGetsItsOwnBack(Way way) throws Exception {
        try (var gate = new Gate()) {
            CompletableFuture<String> call = way.submit(context, () -> {
                gate.pass();
                return "late";
            });
            become("bob");
            CompletableFuture<String> stage = call.thenApply(unused -> seen());
            become("ann");
            SecurityContext own = SecurityContextHolder.getContext();
            call.complete("early");
            gate.open();

            assertThat(stage.get()).isEqualTo("bob bob bob bob");
            assertThat(seen()).isEqualTo("ann ann ann ann");
            assertThat(SecurityContextHolder.getContext()).isSameAs(own);
        }
    }

    @Test
    void aStageOfAPlainFutureAndItsDecoratorNeverSeeTheCompletingUser() throws Exception {
        try (var own = app().start()) {
            List<String> decorated = new CopyOnWriteArrayList<>();
            own.getBean(Pools.class).decorate("default", task -> {
                decorated.add(seen());
                return task;
            });
            CompletableFuture<String> plain = new CompletableFuture<>();
            become("bob");
            CompletableFuture<String> stage = plain.thenApplyAsync(unused -> seen(), Way.CONFIGURED_POOL.pool(own));
            become("ann");
            plain.complete("done");

            assertThat(stage.get()).isEqualTo("ann null ann null");
            assertThat(decorated).containsExactly("ann null ann null");
        }
    }

    @Test
    void supplyAsyncAndRunAsyncKeepTheWholeContext() throws Exception {
        Pool pool = Way.CONFIGURED_POOL.pool(context);
        List<String> ran = new CopyOnWriteArrayList<>();
        become("ann");
        CompletableFuture.runAsync(() -> ran.add(seen()), pool).get();

        assertThat(ran).containsExactly("ann ann ann ann");
        assertThat(CompletableFuture.supplyAsync(ContextTest::seen, pool).get()).isEqualTo("ann ann ann ann");
    }

    @Test
    void aCallbackFindsTheFailureAsTheCause() throws Exception {
        CompletableFuture<String> call = Way.ANNOTATION.submit(context, () -> {
            throw new IOException("down");
        });

        assertThat(call.exceptionally(failure -> failure.getCause().getMessage())
                        .get())
                .isEqualTo("down");
    }
}
