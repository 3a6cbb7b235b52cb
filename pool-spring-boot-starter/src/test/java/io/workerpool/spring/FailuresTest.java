package io.workerpool.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.workerpool.Pool;
import io.workerpool.spring.AnnotationTest.Calls;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.MDC;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

@ExtendWith(OutputCaptureExtension.class)
class FailuresTest {

    static class Logins {
        @PooledAsync
        void check(String password) throws IOException {
            throw new IOException("directory is down");
        }
    }

    private static void check(ConfigurableApplicationContext context) throws Exception {
        MDC.put("order", "42");
        context.getBean(Logins.class).check("hunter2");
        assertThat(context.getBean(Pools.class).awaitIdle(Duration.ofMinutes(1)))
                .isTrue();
    }

    private static Runnable failing(String message) {
        return () -> {
            throw new IllegalStateException(message);
        };
    }

    @Test
    void everyFailureIsCountedAndThoseWithNoFutureAreLoggedOnce(CapturedOutput output) throws Exception {
        try (var context = App.of(Logins.class).start()) {
            Pool pool = context.getBean(Pool.class);
            pool.execute(failing("by execute"));
            pool.addTask(failing("by addTask")::run);
            assertThatThrownBy(pool.submit(failing("by submit"))::get).hasRootCauseMessage("by submit");
            check(context);

            assertThat(pool.stats().failed()).isEqualTo(4);
            assertThat(output)
                    .containsOnlyOnce("by execute")
                    .containsOnlyOnce("by addTask")
                    .containsOnlyOnce("directory is down")
                    .contains("[42]: @PooledAsync method " + Logins.class.getName()
                            + ".check(String) on pool 'default' failed")
                    .doesNotContain("by submit", "hunter2");
        }
    }

    @Test
    void onAnOwnPoolAFailureIsLoggedOnceAndNamesTheMethod(CapturedOutput output) throws Exception {
        try (var context = App.of(Logins.class, BeansTest.OwnPool.class).start()) {
            check(context);

            assertThat(output).containsOnlyOnce("directory is down").contains("check(String) on pool 'reports' failed");
        }
    }

    private static App handledBy(PooledFailureHandler handler) {
        return App.of(Logins.class)
                .withInitializer(context -> context.getBeanFactory().registerSingleton("handler", handler));
    }

    @Test
    void aHandlerBeanTakesThePlaceOfTheLog(CapturedOutput output) throws Exception {
        List<String> handled = new CopyOnWriteArrayList<>();
        App app = handledBy((failure, method, arguments) ->
                handled.add(failure + " " + method.getName() + " " + arguments[0] + " " + MDC.get("order")));
        try (var context = app.start()) {
            check(context);

            assertThat(handled).containsExactly("java.io.IOException: directory is down check hunter2 42");
            assertThat(context.getBean(Pool.class).stats().failed()).isOne();
            assertThat(output).doesNotContain("directory is down");
        }
    }

    @Test
    void aHandlerThatThrowsHidesNothing(CapturedOutput output) throws Exception {
        try (var context = handledBy(
                        (failure, method, arguments) -> failing("pager is down").run())
                .start()) {
            check(context);

            assertThat(output).containsOnlyOnce("directory is down").containsOnlyOnce("pager is down");
        }
    }

    @Test
    void shutdownNowSettlesTheFutureOfAQueuedCall() throws Exception {
        try (var context = App.of(Calls.class).with("pool.defaults.capacity=1").start();
                var gate = new Gate()) {
            Pool pool = context.getBean(Pool.class);
            CompletableFuture<Void> running = pool.submitTask(gate::pass);
            gate.awaitReached();
            CompletableFuture<String> queued = context.getBean(Calls.class).completable(AnnotationTest::thread);

            assertThat(pool.shutdownNow()).singleElement().isSameAs(queued);
            assertThat(queued).isCancelled();
            assertThatThrownBy(running::get).hasCauseInstanceOf(InterruptedException.class);
        }
    }

    @Test
    void aMethodOnTheOnlyWorkerCanJoinAnother() throws Exception {
        try (var context = App.of(Calls.class)
                .with("pool.defaults.capacity=1", "pool.defaults.queue-capacity=0")
                .start()) {
            Calls calls = context.getBean(Calls.class);

            assertThat(calls.completable(() -> completedFuture(calls.completable(() -> completedFuture("child"))
                                    .join()))
                            .get())
                    .isEqualTo("child");
        }
    }
}
