package io.workerpool.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.workerpool.Pool;
import io.workerpool.Priority;
import io.workerpool.Task;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** When a task starts, how long it may take and on which kind of thread, by setting and by attribute. */
@ExtendWith(OutputCaptureExtension.class)
class SchedulingTest {

    static class Jobs {
        @PooledAsync
        void plain(Task body) throws Exception {
            body.run();
        }

        @PooledAsync(priority = Priority.HIGH)
        void urgent(Task body) throws Exception {
            body.run();
        }

        @PooledAsync(queueTimeout = "${wait:}", runTimeout = "${run:}")
        void limited(Task body) throws Exception {
            body.run();
        }

        @PooledAsync(queueTimeout = "${wait:}", runTimeout = "${run:}")
        CompletableFuture<?> limitedFuture(Task body) throws Exception {
            body.run();
            return completedFuture(null);
        }
    }

    private static App app(String... properties) {
        return App.of(Jobs.class).with("pool.defaults.capacity=1").with(properties);
    }

    private static void hang() throws InterruptedException {
        new CountDownLatch(1).await();
    }

    private static void assertTimesOut(CompletableFuture<?> future, String deadline) {
        assertThatThrownBy(future::get)
                .cause()
                .isInstanceOf(TimeoutException.class)
                .hasMessageContaining(deadline);
    }

    @AfterEach
    void clearContext() {
        MDC.clear();
    }

    @Test
    void aHighPriorityCallOvertakes() throws Exception {
        List<String> ran = new CopyOnWriteArrayList<>();
        try (var context = app().start();
                var gate = new Gate()) {
            Jobs jobs = context.getBean(Jobs.class);
            jobs.plain(gate::pass);
            gate.awaitReached();
            jobs.plain(() -> ran.add("plain"));
            jobs.urgent(() -> ran.add("urgent"));
        }

        assertThat(ran).containsExactly("urgent", "plain");
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "pool.defaults.run-timeout"})
    void aRunTimeoutInterruptsAndIsLoggedOnceWithTheContext(String key, CapturedOutput output) throws Exception {
        try (var context = app(key + "=20ms").start()) {
            MDC.put("order", "42");
            assertTimesOut(context.getBean(Jobs.class).limitedFuture(SchedulingTest::hang), "run timeout");
            context.getBean(Jobs.class)
                    .limited(() -> assertThatThrownBy(SchedulingTest::hang).isNotNull());
        }

        assertThat(output).containsOnlyOnce("[42]: @PooledAsync method").containsOnlyOnce("run timeout");
    }

    @ParameterizedTest
    @CsvSource({"wait, true, 42", "pool.defaults.queue-timeout, true, 42", "wait, false, ''"})
    void aQueueTimeoutIsLoggedWithTheContextThatThePoolCarries(
            String key, boolean propagate, String order, CapturedOutput output) throws Exception {
        try (var context = app(key + "=20ms", "pool.defaults.propagate-context=" + propagate)
                        .start();
                var gate = new Gate()) {
            context.getBean(Pool.class).withQueueTimeout(Duration.ZERO).addTask(gate::pass);
            gate.awaitReached();
            MDC.put("order", "42");
            assertTimesOut(context.getBean(Jobs.class).limitedFuture(() -> {}), "queue timeout");
            context.getBean(Jobs.class).limited(() -> {});

            await().atMost(Duration.ofMinutes(1)).until(() -> output.getOut().contains("queue timeout"));
            assertThat(output).containsOnlyOnce("[" + order + "]: @PooledAsync method");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "wait=0",
                "wait=none",
                "pool.instances.default.queue-timeout=0",
                "pool.instances.default.queue-timeout=none"
            })
    void liftingOneTimeoutKeepsTheOther(String lifted) throws Exception {
        try (var context = app("pool.defaults.queue-timeout=1ms", "pool.defaults.run-timeout=20ms", lifted)
                        .start();
                var gate = new Gate()) {
            Pool pool = context.getBean(Pool.class);
            pool.withQueueTimeout(Duration.ZERO).withRunTimeout(Duration.ZERO).addTask(gate::pass);
            gate.awaitReached();
            CompletableFuture<?> call = context.getBean(Jobs.class).limitedFuture(SchedulingTest::hang);
            assertTimesOut(pool.withQueueTimeout(Duration.ofMillis(50)).submitTask(() -> {}), "queue timeout");
            gate.open();

            assertTimesOut(call, "run timeout");
        }
    }

    @Test
    void aRateLimitHoldsBackFurtherStartsUnlessAPoolLiftsIt() throws Exception {
        App app = App.of()
                .with("pool.defaults.rate-limit.starts=2", "pool.instances.free.rate-limit.starts=none")
                .withVariables("POOL_INSTANCES_SLOW_MAIL_RATE_LIMIT_PERIOD=1h");
        try (var context = app.start()) {
            Pool slow = context.getBean(Pools.class).get("slow-mail");
            Pool free = context.getBean(Pools.class).get("free");
            slow.submitTask(() -> {}).get();
            slow.submitTask(() -> {}).get();

            assertTimesOut(slow.withQueueTimeout(Duration.ofMillis(1500)).submitTask(() -> {}), "queue timeout");
            for (int task = 0; task < 1000; task++) {
                free.addTask(() -> {});
            }
            assertThat(free.awaitIdle(Duration.ofMinutes(1))).isTrue();
        }
    }

    private static String kindOfThread(String... properties) throws Exception {
        try (var context = App.of().with(properties).start()) {
            return context.getBean(Pool.class)
                    .submit(() -> Thread.currentThread().toString())
                    .get();
        }
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void threadsFollowBootUnlessSet() throws Exception {
        String enabled = "spring.threads.virtual.enabled=true";

        assertThat(kindOfThread()).startsWith("Thread[");
        assertThat(kindOfThread("pool.defaults.threads=virtual")).startsWith("VirtualThread[");
        assertThat(kindOfThread(enabled)).startsWith("VirtualThread[").contains("default-1");
        assertThat(kindOfThread(enabled, "pool.defaults.threads=PLATFORM")).startsWith("Thread[");
    }

    @Test
    @EnabledForJreRange(max = JRE.JAVA_20)
    void withoutVirtualThreadsOnlyAskingForThemStopsTheStart() throws Exception {
        assertThat(kindOfThread("spring.threads.virtual.enabled=true")).startsWith("Thread[");
        assertThat(App.of().with("pool.instances.mail.threads=virtual").failure())
                .contains("'pool.instances.mail.threads'", "need Java 21");
    }
}
