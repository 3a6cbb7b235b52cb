package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.workerpool.Pool;
import io.workerpool.PoolClosedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@ExtendWith(OutputCaptureExtension.class)
class ClosingTest {

    /** A grace that no test could sit out, so that waiting for it shows as a hang. */
    private static final String LONG_GRACE = "pool.defaults.shutdown-timeout=1h";

    private static Thread closeInBackground(ConfigurableApplicationContext context) {
        Thread closer = new Thread(context::close);
        closer.start();
        return closer;
    }

    private static void endless() throws InterruptedException {
        new CountDownLatch(1).await();
    }

    @RestController
    record Slow(Pool pool, Gate gate) {
        @GetMapping("/slow")
        String slow() throws InterruptedException {
            gate.pass();
            return pool.submit(() -> "ran").join();
        }
    }

    @Test
    void aRequestInFlightCanSubmitAfterTheCloseBegan() throws Exception {
        try (var context = App.fullyConfigured(Slow.class, Gate.class)
                        .withWebServer()
                        .start();
                var gate = context.getBean(Gate.class)) {
            FutureTask<String> response = new FutureTask<>(() -> App.get(context, "/slow"));
            new Thread(response).start();
            gate.awaitReached();
            Thread closer = closeInBackground(context);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Arrays.toString(closer.getStackTrace()).contains("CountDownLatch.await"));
            gate.open();

            assertThat(response.get()).isEqualTo("ran");
            closer.join();
        }
    }

    /** Notes whether the pool was closed when its phase stopped. */
    record Phase(int phase, Pool pool, List<String> notes) implements SmartLifecycle {
        @Override
        public void start() {}

        @Override
        public void stop() {
            notes.add(phase + " "
                    + (pool.isTerminated()
                            ? "closed"
                            : pool.submit(() -> "open").join()));
        }

        @Override
        public boolean isRunning() {
            return true;
        }

        @Override
        public int getPhase() {
            return phase;
        }
    }

    @Test
    void poolsCloseAfterSchedulersAndBeforeTheClientsOfPhaseZero() {
        List<String> notes = new ArrayList<>();
        int schedulers = new ThreadPoolTaskScheduler().getPhase();
        try (var context = App.of().start()) {
            for (int phase : new int[] {0, schedulers}) {
                context.getBeanFactory()
                        .registerSingleton("phase" + phase, new Phase(phase, context.getBean(Pool.class), notes));
            }
        }

        assertThat(notes).containsExactly(schedulers + " open", "0 closed");
    }

    @Test
    void queuedTasksAndTheirFollowUpsOnAnyPoolAllRun() throws Exception {
        try (var context = App.of(BeansTest.OwnPool.class)
                        .with("pool.instances.mail.capacity=1", LONG_GRACE)
                        .start();
                var gate = new Gate()) {
            List<Pool> pools = context.getBean(Pools.class).all();
            AtomicInteger ran = new AtomicInteger();
            pools.get(0).addTask(gate::pass);
            for (int task = 0; task < 10; task++) {
                Pool next = pools.get(task % 2);
                pools.get(0).addTask(() -> {
                    ran.incrementAndGet();
                    next.addTask(ran::incrementAndGet);
                });
            }
            Thread closer = closeInBackground(context);
            await().until(() -> pools.stream().allMatch(Pool::isShutdown));
            assertThatExceptionOfType(PoolClosedException.class)
                    .isThrownBy(() -> pools.get(1).addTask(() -> {}));
            gate.open();
            closer.join();

            assertThat(ran).hasValue(20);
        }
    }

    @Test
    void anInterruptedTaskCanStillWriteToTheDatabase() throws Exception {
        try (var context = App.fullyConfigured()
                        .with("pool.defaults.shutdown-timeout=100ms")
                        .start();
                var gate = new Gate()) {
            JdbcTemplate database = context.getBean(JdbcTemplate.class);
            database.execute("create table progress (step int)");
            // Also loads the driver's classes, which must not eat into the time for cleaning up.
            database.update("insert into progress values (1)");
            CompletableFuture<Integer> written = context.getBean(Pool.class).submit(() -> {
                try {
                    gate.pass();
                    return 0;
                } catch (InterruptedException cutOff) {
                    Thread.sleep(200);
                    return database.update("insert into progress values (2)");
                }
            });
            gate.awaitReached();
            context.close();

            assertThat(written).isCompletedWithValue(1);
        }
    }

    @Test
    void poolsShareTheirGraceAndTheLogSaysWhatWasCutOff(CapturedOutput output) throws Exception {
        App app = App.of(BeansTest.OwnPool.class).with("pool.defaults.shutdown-timeout=1s", "pool.defaults.capacity=1");
        IntStream.range(0, 14).forEach(number -> app.with("pool.instances.p" + number + "="));
        try (var context = app.start()) {
            List<Pool> pools = context.getBean(Pools.class).all();
            List<Future<?>> futures = new ArrayList<>();
            for (Pool pool : pools) {
                futures.add(pool.submitTask(ClosingTest::endless));
                futures.add(pool.submitTask(ClosingTest::endless));
            }
            await().until(() -> pools.stream().allMatch(pool -> pool.queueDepth() == 1));
            long start = System.nanoTime();
            context.close();

            // One after another they would take 15 s, and the own pool 20 s if the defaults did not cover it.
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .isBetween(Duration.ofSeconds(1), Duration.ofSeconds(12));
            assertThat(futures).allMatch(Future::isDone);
            pools.forEach(pool -> assertThat(output).contains("Pool '" + pool.name() + "' was cut off"));
        }
    }

    @Test
    void aStopLeavesPoolsRunningAndTheCloseAfterItDrainsThemFirst() {
        AtomicBoolean closedBeforeBeans = new AtomicBoolean();
        try (var context = App.of().start()) {
            Pool pool = context.getBean(Pool.class);
            ((DefaultListableBeanFactory) context.getBeanFactory())
                    .registerDisposableBean("last", () -> closedBeforeBeans.set(pool.isTerminated()));
            context.stop();
            context.start();

            assertThat(pool.submit(() -> "ran").join()).isEqualTo("ran");
            context.stop();
        }
        assertThat(closedBeforeBeans).isTrue();
    }

    static class Borrower {
        @Bean
        Pool borrowed(ApplicationContext child) {
            return child.getParent().getBean(Pool.class);
        }
    }

    @Test
    void closingAChildContextClosesOnlyItsOwnPools() {
        try (var parent = App.of().start()) {
            Pool ofChild;
            try (var child = App.of(Borrower.class)
                    .with("pool.instances.mail=")
                    .withInitializer(made -> made.setParent(parent))
                    .start()) {
                ofChild = child.getBean("mailPool", Pool.class);
            }

            assertThat(ofChild.isTerminated()).isTrue();
            assertThat(parent.getBean(Pool.class).submit(() -> "ran").join()).isEqualTo("ran");
        }
    }

    static class Doomed {
        Doomed(Pools pools, Consumer<List<Pool>> witness) {
            witness.accept(pools.all());
            pools.all().forEach(pool -> pool.addTask(ClosingTest::endless));
            throw new IllegalStateException("no licence");
        }
    }

    @Test
    void aFailedStartLeavesNoPoolBehind() {
        List<Pool> pools = new ArrayList<>();
        Consumer<List<Pool>> witness = pools::addAll;
        App app = App.of(Doomed.class, BeansTest.OwnPool.class)
                .with(
                        "pool.instances.mail.min-workers=2",
                        "pool.defaults.shutdown-timeout=0",
                        "logging.level.org.springframework.boot.SpringApplication=off")
                .withInitializer(
                        context -> context.getBeanFactory().registerResolvableDependency(Consumer.class, witness));

        assertThatThrownBy(app::start).hasRootCauseMessage("no licence");
        assertThat(pools).hasSize(2).allMatch(Pool::isShutdown);
        await().until(() -> pools.stream().allMatch(Pool::isTerminated));
    }

    @Test
    void aTaskCanCloseTheApplicationAndThoseQueuedBehindItStillRun() throws Exception {
        try (var context = App.of().with("pool.defaults.capacity=1", LONG_GRACE).start();
                var gate = new Gate()) {
            Pool pool = context.getBean(Pool.class);
            CompletableFuture<Void> closing = pool.submitTask(() -> {
                gate.pass();
                context.close();
            });
            CompletableFuture<String> queued = pool.submit(() -> "ran");
            gate.open();
            closing.get();

            assertThat(queued).isCompletedWithValue("ran");
            assertThat(context.isActive()).isFalse();
        }
    }
}
