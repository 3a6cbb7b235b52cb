package io.workerpool.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.workerpool.Pool;
import io.workerpool.PoolFullException;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;

class AnnotationTest {

    static CompletableFuture<String> thread() {
        return completedFuture(Thread.currentThread().getName());
    }

    static class Calls {
        @PooledAsync
        void run(Callable<?> body) throws Exception {
            body.call();
        }

        @PooledAsync
        CompletableFuture<String> completable(Callable<CompletableFuture<String>> body) throws Exception {
            return body.call();
        }

        @PooledAsync
        CompletionStage<String> stage() {
            return thread().minimalCompletionStage();
        }

        @PooledAsync
        Future<String> plain(Callable<String> body) {
            FutureTask<String> future = new FutureTask<>(body);
            new Thread(future).start();
            return future;
        }
    }

    private static App oneWorker() {
        return App.of(Calls.class).with("pool.instances.mail.capacity=1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"spring.aop.auto=true", "spring.aop.auto=false", "spring.main.lazy-initialization=true"})
    void everyReturnTypeRunsOnTheOnlyPool(String setting) throws Exception {
        try (var context = oneWorker().with(setting).start()) {
            Calls calls = context.getBean(Calls.class);
            CompletableFuture<String> ofVoid = new CompletableFuture<>();
            calls.run(() -> ofVoid.complete(thread().join()));

            assertThat(ofVoid.get()).isEqualTo("mail-1");
            assertThat(calls.completable(AnnotationTest::thread).get()).isEqualTo("mail-1");
            assertThat(calls.stage().toCompletableFuture().get()).isEqualTo("mail-1");
            assertThat(calls.plain(() -> "done").get()).isEqualTo("done");
            assertThat(calls.completable(() -> null).get()).isNull();
        }
    }

    @Test
    void aFailureReachesTheFutureUnwrapped() throws Exception {
        try (var context = oneWorker().start()) {
            Calls calls = context.getBean(Calls.class);
            IOException failure = new IOException("no route");

            assertThatThrownBy(calls.completable(throwing(failure))::get)
                    .cause()
                    .isSameAs(failure);
            assertThatThrownBy(calls.completable(() -> CompletableFuture.failedFuture(failure))::get)
                    .cause()
                    .isSameAs(failure);
            assertThatThrownBy(calls.plain(throwing(failure))::get).cause().isSameAs(failure);
            assertThat(context.getBean(Pool.class).stats().failed()).isEqualTo(3);
        }
    }

    static class PoolWithHandler {
        final CompletableFuture<Throwable> handled = new CompletableFuture<>();

        @Bean
        Pool own() {
            return Pool.builder("own").onFailure(handled::complete).build();
        }
    }

    @Test
    void aVoidMethodsFailureReachesTheHandlerOfAnOwnPool() throws Exception {
        try (var context = App.of(Calls.class, PoolWithHandler.class).start()) {
            IOException failure = new IOException("no route");
            context.getBean(Calls.class).run(throwing(failure));

            assertThat(context.getBean(PoolWithHandler.class).handled.get()).isSameAs(failure);
        }
    }

    @Test
    void theWorkerDoesNotWaitForAReturnedStage() throws Exception {
        try (var context = oneWorker().start()) {
            Calls calls = context.getBean(Calls.class);
            CompletableFuture<String> elsewhere = new CompletableFuture<>();
            CompletableFuture<String> first = calls.completable(() -> elsewhere);

            assertThat(calls.completable(AnnotationTest::thread).get()).isEqualTo("mail-1");
            assertThat(first).isNotDone();
            elsewhere.complete("later");
            assertThat(first.get()).isEqualTo("later");
        }
    }

    @Test
    void cancellingTheFutureInterruptsTheMethod() throws Exception {
        try (var context = oneWorker().start();
                var gate = new Gate()) {
            CountDownLatch interrupted = new CountDownLatch(1);
            CompletableFuture<String> call = context.getBean(Calls.class).completable(() -> {
                try {
                    gate.pass();
                } catch (InterruptedException expected) {
                    interrupted.countDown();
                }
                return thread();
            });
            gate.awaitReached();

            assertThat(call.cancel(true)).isTrue();
            interrupted.await();
        }
    }

    @Test
    void aRefusalIsThrownToTheCaller() {
        try (var context = oneWorker()
                        .with("pool.defaults.queue-capacity=0", "pool.defaults.submit-timeout=0")
                        .start();
                var gate = new Gate()) {
            context.getBean(Pool.class).addTask(gate::pass);
            Calls calls = context.getBean(Calls.class);

            assertThatExceptionOfType(PoolFullException.class).isThrownBy(() -> calls.run(() -> null));
            assertThatExceptionOfType(PoolFullException.class).isThrownBy(calls::stage);
        }
    }

    @Test
    void withoutANameItMeansTheDefaultPoolAmongSeveral() throws Exception {
        try (var context = oneWorker().with("pool.instances.default=").start()) {
            assertThat(context.getBean(Calls.class)
                            .completable(AnnotationTest::thread)
                            .get())
                    .isEqualTo("default-1");
        }
    }

    static class Base {
        public CompletableFuture<String> inherited() {
            return thread();
        }
    }

    @PooledAsync("mail")
    static class WholeClass extends Base {
        @PooledAsync("${orders.pool}")
        public CompletableFuture<String> own() {
            return thread();
        }

        String notPublic() {
            return thread().join();
        }

        public static String notOfAnInstance() {
            return "allowed";
        }

        @Override
        public String toString() {
            return thread().join();
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @PooledAsync("orderEvents")
    @interface OnOrders {}

    @OnOrders
    static class Sibling extends Base {}

    @Test
    void onAClassItCoversPublicInstanceMethodsAndAMethodsOwnWins() {
        try (var context = App.of(WholeClass.class, Sibling.class)
                .with("pool.instances.mail=", "pool.instances.order-events=", "orders.pool=order-events")
                .start()) {
            WholeClass bean = context.getBean(WholeClass.class);

            assertThat(bean.inherited().join()).startsWith("mail-");
            assertThat(bean.own().join()).startsWith("order-events-");
            assertThat(context.getBean(Sibling.class).inherited().join()).startsWith("order-events-");
            assertThat(bean.notPublic()).isEqualTo(thread().join());
            assertThat(bean.toString()).isEqualTo(thread().join());
        }
    }

    @PooledAsync
    interface Handler<T> {
        CompletableFuture<String> handle(T item);
    }

    static class TextHandler implements Handler<String> {
        @Override
        public CompletableFuture<String> handle(String item) {
            return thread();
        }

        public String notOfTheInterface() {
            return "allowed";
        }

        @Bean
        static Handler<Integer> lambda() {
            return item -> thread();
        }
    }

    record Handlers(Handler<String> ofClass, Handler<Integer> ofLambda) {}

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onAnInterfaceItCoversThatInterfacesMethodsOnly(boolean classProxies) {
        try (var context = App.of(TextHandler.class, Handlers.class)
                .with("spring.aop.proxy-target-class=" + classProxies)
                .start()) {
            Handlers handlers = context.getBean(Handlers.class);

            assertThat(handlers.ofClass().handle("a").join()).startsWith("default-");
            assertThat(handlers.ofLambda().handle(1).join()).startsWith("default-");
        }
    }

    @PooledAsync
    static class Ping extends Base {
        @Autowired
        Pong pong;

        CompletableFuture<String> callOther() {
            return pong.inherited();
        }
    }

    @PooledAsync
    static class Pong extends Base {
        @Autowired
        Ping ping;

        CompletableFuture<String> callOther() {
            return ping.inherited();
        }
    }

    @Test
    void bothDirectionsOfACycleArePooled() {
        try (var context = App.of(Ping.class, Pong.class)
                .with("spring.main.allow-circular-references=true")
                .start()) {
            assertThat(context.getBean(Ping.class).callOther().join()).startsWith("default-");
            assertThat(context.getBean(Pong.class).callOther().join()).startsWith("default-");
        }
    }

    static class PoolThatNeedsAPooledBean {
        @Bean
        Pool reports(Sibling sibling) {
            return Pool.builder("after-" + sibling.inherited().join()).build();
        }
    }

    @Test
    void aPooledMethodCanBeCalledWhileAnotherPoolIsBeingMade() {
        try (var context = App.of(PoolThatNeedsAPooledBean.class, Sibling.class)
                .with("pool.instances.order-events=")
                .start()) {
            assertThat(context.getBean(Pools.class).all())
                    .extracting(Pool::name)
                    .containsExactly("after-order-events-1", "order-events");
        }
    }

    private static <T> Callable<T> throwing(Exception failure) {
        return () -> {
            throw failure;
        };
    }
}
