package io.workerpool.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;

/** Reproduces what docs/moving.md says of Boot's own {@code @Async}, without the starter. */
@Timeout(60)
class MovingFromAsyncTest {

    @EnableAsync
    @ImportAutoConfiguration({AopAutoConfiguration.class, TaskExecutionAutoConfiguration.class})
    static class Stock {}

    static class Service {

        @Async
        public <T> CompletableFuture<T> call(Callable<T> work) throws Exception {
            return completedFuture(work.call());
        }

        @Async
        public final CompletableFuture<Thread> threadOfFinal() {
            return completedFuture(Thread.currentThread());
        }

        @Async
        private CompletableFuture<Thread> threadOfPrivate() {
            return completedFuture(Thread.currentThread());
        }
    }

    @Test
    void theQueueHasNoBound() throws Exception {
        try (var context = start();
                Gate gate = new Gate()) {
            callBlocked(context, gate, 100_000);

            ThreadPoolExecutor executor = executorOf(context);
            assertThat(executor.getQueue().size()).isEqualTo(100_000 - executor.getPoolSize());
            assertThat(executor.getQueue().remainingCapacity()).isGreaterThan(2_000_000_000);
        }
    }

    @Test
    void threadsBeyondTheCoreSizeStayUnusedWhileTheQueueHasRoom() throws Exception {
        try (var context = start("core-size=2", "max-size=16", "queue-capacity=100");
                Gate gate = new Gate()) {
            callBlocked(context, gate, 50);

            assertThat(executorOf(context).getMaximumPoolSize()).isEqualTo(16);
            assertThat(executorOf(context).getPoolSize()).isEqualTo(2);
        }
    }

    @Test
    void cancellingReportsSuccessButDoesNotInterrupt() throws Exception {
        try (var context = start();
                Gate gate = new Gate()) {
            var interrupted = new CompletableFuture<Boolean>();
            var future = context.getBean(Service.class).call(() -> {
                try {
                    gate.pass();
                    return interrupted.complete(Thread.interrupted());
                } catch (InterruptedException interrupt) {
                    return interrupted.complete(true);
                }
            });
            gate.awaitReached();

            assertThat(future.cancel(true)).isTrue();
            gate.open();
            assertThat(interrupted.get()).isFalse();
        }
    }

    @Test
    void theTaskHasNeitherTheMdcNorTheUser() throws Exception {
        try (var context = start()) {
            Service service = context.getBean(Service.class);
            MDC.put("request", "7");
            SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("ada", ""));

            assertThat(service.call(() -> MDC.get("request")).get()).isNull();
            assertThat(service.call(() -> SecurityContextHolder.getContext().getAuthentication())
                            .get())
                    .isNull();
        } finally {
            MDC.clear();
            SecurityContextHolder.clearContext();
        }
    }

    @Test
    void closingDropsWaitingCallsAndLeavesTheirFuturesIncomplete() throws Exception {
        List<CompletableFuture<Boolean>> futures = new ArrayList<>();
        ThreadPoolExecutor threads;
        try (Gate slow = new Gate();
                var context = start("core-size=1")) {
            ThreadPoolTaskExecutor executor = context.getBean(ThreadPoolTaskExecutor.class);
            threads = executor.getThreadPoolExecutor();
            Service service = context.getBean(Service.class);
            Gate started = new Gate();
            started.open();
            futures.add(service.call(() -> {
                started.pass();
                await().until(() -> !executor.isRunning());
                return true;
            }));
            while (futures.size() < 200) {
                futures.add(service.call(() -> {
                    slow.pass();
                    return true;
                }));
            }
            started.awaitReached();
        }

        assertThat(threads.awaitTermination(30, TimeUnit.SECONDS)).isTrue();
        assertThat(futures.get(0)).isCompletedWithValue(true);
        // The thread may have taken the second call before the queue was emptied, and was then interrupted.
        assertThat(futures.subList(2, 200)).noneMatch(CompletableFuture::isDone);
    }

    @Test
    void aMisspeltSettingIsIgnored() {
        try (var context = start("core-size=3", "queue-capcity=5")) {
            assertThat(executorOf(context).getCorePoolSize()).isEqualTo(3);
            assertThat(executorOf(context).getQueue().remainingCapacity()).isEqualTo(Integer.MAX_VALUE);
        }
    }

    @Test
    void aPrivateOrFinalMethodRunsOnTheCaller() throws Exception {
        try (var context = start()) {
            Service service = context.getBean(Service.class);

            assertThat(service.call(Thread::currentThread).get()).isNotSameAs(Thread.currentThread());
            assertThat(service.threadOfFinal().get()).isSameAs(Thread.currentThread());
            assertThat(service.threadOfPrivate().get()).isSameAs(Thread.currentThread());
        }
    }

    static class Ping {

        @Autowired
        Pong other;

        public Thread threadOfOther() {
            return other.thread().join();
        }

        @Async
        public CompletableFuture<Thread> thread() {
            return completedFuture(Thread.currentThread());
        }
    }

    static class Pong {

        @Autowired
        Ping other;

        public Thread threadOfOther() {
            return other.thread().join();
        }

        @Async
        public CompletableFuture<Thread> thread() {
            return completedFuture(Thread.currentThread());
        }
    }

    @Test
    void inACycleOfTwoBeansOneDirectionRunsOnTheCaller() {
        try (var context = application()
                .sources(Ping.class, Pong.class)
                .allowCircularReferences(true)
                .run()) {
            assertThat(List.of(
                            context.getBean(Ping.class).threadOfOther(),
                            context.getBean(Pong.class).threadOfOther()))
                    .containsOnlyOnce(Thread.currentThread());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Only what the executor holds is of interest.
    private static void callBlocked(ConfigurableApplicationContext context, Gate gate, int calls) throws Exception {
        Service service = context.getBean(Service.class);
        for (int call = 0; call < calls; call++) {
            service.call(() -> {
                gate.pass();
                return true;
            });
        }
    }

    private static ThreadPoolExecutor executorOf(ConfigurableApplicationContext context) {
        return context.getBean(ThreadPoolTaskExecutor.class).getThreadPoolExecutor();
    }

    private static ConfigurableApplicationContext start(String... poolSettings) {
        SpringApplicationBuilder application = application();
        for (String setting : poolSettings) {
            application.properties("spring.task.execution.pool." + setting);
        }
        return application.run();
    }

    private static SpringApplicationBuilder application() {
        return new SpringApplicationBuilder(Stock.class, Service.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false);
    }
}
