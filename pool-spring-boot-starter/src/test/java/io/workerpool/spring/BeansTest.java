package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.workerpool.Pool;
import io.workerpool.PoolClosedException;
import io.workerpool.Retry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;

class BeansTest {

    static class OwnPool {
        @Bean
        Pool reports() {
            return Pool.builder("reports").capacity(1).build();
        }
    }

    record Client(
            Pool orderEventsPool, @Qualifier("order-events") Executor qualified) {}

    @Test
    void withNothingConfiguredThereIsOneDefaultPoolLikeTheCores() {
        try (var context = App.of().start();
                Pool plain = Pool.builder("default").build()) {
            Pool pool = context.getBean("defaultPool", Pool.class);

            assertThat(context.getBean(Pools.class).all()).containsExactly(pool);
            assertThat(pool.name()).isEqualTo("default");
            assertThat(pool.stats()).isEqualTo(plain.stats());
            assertThat(pool.settings()).isEqualTo(plain.settings());
        }
    }

    @Test
    void theDefaultDelaysAreTheCores() {
        try (var context = App.of().with("pool.defaults.retry.attempts=2").start();
                Pool plain = Pool.builder("default").retry(Retry.attempts(2)).build()) {
            assertThat(context.getBean(Pool.class).settings())
                    .containsKeys("retry.delay", "retry.max-delay")
                    .isEqualTo(plain.settings());
        }
    }

    @Test
    void anOwnPoolTakesThePlaceOfTheDefault() {
        try (var context = App.of(OwnPool.class).start()) {
            assertThat(context.getBean(Pools.class).all())
                    .extracting(Pool::name)
                    .containsExactly("reports");
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Object.class, OwnPool.class})
    void aPoolIsInjectedByParameterNameAndByQualifier(Class<?> neighbour) {
        try (var context = App.of(Client.class, neighbour)
                .with("pool.instances.order-events=", "pool.instances.mail=")
                .start()) {
            Pool pool = context.getBean(Pools.class).get("orderEvents");

            assertThat(context.getBean(Client.class)).isEqualTo(new Client(pool, pool));
            assertThat(pool.submit(() -> Thread.currentThread().getName()).join())
                    .isEqualTo("order-events-1");
        }
    }

    @Test
    void askingForAnUnknownPoolNamesTheKnownOnes() {
        try (var context = App.of(OwnPool.class).with("pool.instances.mail=").start()) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> context.getBean(Pools.class).get("male"))
                    .withMessageContainingAll("'male'", "[mail, reports]");
        }
    }

    static class OwnMailPool {
        @Bean
        String mailPool() {
            return "the application's own";
        }
    }

    @Test
    void anOwnBeanIsNeverReplacedEvenWhereOverridingIsAllowed() {
        App app = App.of(OwnMailPool.class)
                .with("pool.instances.mail=", "spring.main.allow-bean-definition-overriding=true");

        assertThat(app.failure()).contains("'mailPool'", "OwnMailPool", "Rename that bean");
    }

    @Test
    void twoPoolsCannotShareANameEvenWhenLazy() {
        App app = App.of(OwnPool.class).with("pool.instances.Reports=", "spring.main.lazy-initialization=true");

        assertThat(app.failure()).contains("share a name", "bean 'reports'", "bean 'reportsPool'");
    }

    static class SecondBeanOfOnePool {
        @Bean
        Pool outbox(Pools pools) {
            return pools.get("mail");
        }
    }

    @Test
    void onePoolMayBeExposedAsTwoBeans() {
        try (var context =
                App.of(SecondBeanOfOnePool.class).with("pool.instances.mail=").start()) {
            assertThat(context.getBean(Pools.class).all()).containsExactly(context.getBean("outbox", Pool.class));
        }
    }

    @Test
    void settingsAreCheckedUnderLazyInitialization() {
        assertThat(App.of()
                        .with("pool.instances.mail.capacity=0", "spring.main.lazy-initialization=true")
                        .failure())
                .contains("pool.instances.mail.capacity");
    }

    static class PoolThatNeedsTheRegistry {
        @Bean
        Pool reports(MeterRegistry registry) {
            return Pool.builder("reports")
                    .capacity(1)
                    .onFailure(failure -> registry.counter("failures").increment())
                    .build();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void gaugesFollowConfiguredAndOwnPools(boolean lazy) throws Exception {
        try (var context = App.fullyConfigured(PoolThatNeedsTheRegistry.class)
                        .with("pool.instances.mail.capacity=1", "spring.main.lazy-initialization=" + lazy)
                        .start();
                var gate = new Gate()) {
            MeterRegistry registry = context.getBean(MeterRegistry.class);
            for (String name : new String[] {"mail", "reports"}) {
                var running =
                        registry.get("pool.workers.running").tag("name", name).gauge();
                var depth = registry.get("pool.queue.depth").tag("name", name).gauge();
                assertThat(running.value()).isZero();
                for (int i = 0; i < 3; i++) {
                    context.getBean(Pools.class).get(name).addTask(gate::pass);
                }

                await().until(() -> running.value() == 1 && depth.value() == 2);
            }
        }
    }

    @Test
    void awaitIdleWaitsForWorkHandedToAPoolThatWasIdle() throws Exception {
        try (var context =
                        App.of().with("pool.instances.a=", "pool.instances.b=").start();
                var first = new Gate();
                var followUp = new Gate()) {
            Pools pools = context.getBean(Pools.class);
            pools.get("b").addTask(() -> {
                first.pass();
                pools.get("a").addTask(followUp::pass);
            });
            FutureTask<Boolean> idle = new FutureTask<>(() -> pools.awaitIdle(Duration.ofMillis(300)));
            Thread waiter = new Thread(idle);
            waiter.start();
            await().pollInterval(Duration.ofMillis(1)).until(() -> waiter.getState() != Thread.State.RUNNABLE);
            first.open();

            assertThat(idle.get()).isFalse();
            followUp.open();
            assertThat(pools.awaitIdle(Duration.ofSeconds(Long.MAX_VALUE))).isTrue();
        }
    }

    // Only close(grace) accepts the follow-up: the unlimited close() that Spring would infer refuses it.
    @ParameterizedTest
    @ValueSource(strings = {"mail", "reports"})
    void closingTheApplicationGivesAPoolItsGrace(String name) throws Exception {
        try (var context = App.of(OwnPool.class).with("pool.instances.mail=").start();
                var gate = new Gate()) {
            Pool pool = context.getBean(Pools.class).get(name);
            CompletableFuture<String> followUp = pool.submitStage(() -> {
                gate.pass();
                return pool.submit(() -> "ran");
            });
            Thread closer = new Thread(context::close);
            closer.start();
            await().until(() -> refuses(pool));
            gate.open();
            closer.join();

            assertThat(followUp).isCompletedWithValue("ran");
            assertThat(pool.isShutdown()).isTrue();
        }
    }

    static class BorrowedPool {
        @Bean(destroyMethod = "")
        Pool borrowed() {
            return Pool.of(1, 1);
        }
    }

    @Test
    void aPoolWhoseBeanDeclinesToCloseItStaysOpen() {
        var context = App.of(BorrowedPool.class).start();
        try (Pool pool = context.getBean(Pool.class)) {
            context.close();

            assertThat(pool.isShutdown()).isFalse();
        }
    }

    private static boolean refuses(Pool pool) {
        try {
            pool.tryAddTask(() -> {});
            return false;
        } catch (PoolClosedException closed) {
            return true;
        }
    }
}
