package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.workerpool.Pool;
import io.workerpool.Retry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;

@SuppressWarnings("FutureReturnValueIgnored") // Outcomes are read from the meters.
class MetersTest {

    static final int METERS_OF_A_POOL = 22;

    static class Prometheus {
        @Bean
        PrometheusMeterRegistry prometheus(Clock clock) {
            return new PrometheusMeterRegistry(PrometheusConfig.DEFAULT, new PrometheusRegistry(), clock);
        }
    }

    static class SecondRegistry {
        @Bean
        SimpleMeterRegistry simple() {
            return new SimpleMeterRegistry();
        }
    }

    static class Renaming {
        @Bean
        MeterFilter prefix() {
            return new MeterFilter() {
                @Override
                public Meter.Id map(Meter.Id id) {
                    return id.withName("shop." + id.getName()).withTag(Tag.of("region", "north"));
                }
            };
        }
    }

    static class OwnPools {
        @Bean
        Pool early(MeterRegistry registry) {
            return Pool.builder("early").build();
        }

        @Bean
        @Lazy
        Pool lazy() {
            return Pool.builder("lazy").build();
        }

        // Its declared type hides it until it is made.
        @Bean
        @Lazy
        AutoCloseable late() {
            return Pool.builder("late").build();
        }
    }

    /** Does what Boot does with each of its registries. */
    static <R extends MeterRegistry> R bind(ConfigurableApplicationContext context, R registry) {
        context.getBean(MeterBinder.class).bindTo(registry);
        return registry;
    }

    private static List<Meter> metersOf(String pool, MeterRegistry registry) {
        return registry.getMeters().stream()
                .filter(meter -> pool.equals(meter.getId().getTag("name")))
                .toList();
    }

    private static Map<String, Integer> readings(MeterRegistry registry) {
        return registry.getMeters().stream()
                .collect(Collectors.toMap(
                        meter -> meter.getId().getTag("outcome") != null
                                ? meter.getId().getTag("outcome")
                                : meter.getId().getName(),
                        meter -> (int) meter.measure().iterator().next().getValue()));
    }

    @Test
    void gaugesShowAFullPoolAndFollowAResize() throws Exception {
        try (var context = App.of()
                        .with(
                                "pool.defaults.capacity=1",
                                "pool.defaults.queue-capacity=2",
                                "pool.defaults.stuck-after=50ms")
                        .start();
                Gate gate = new Gate()) {
            MeterRegistry registry = bind(context, new SimpleMeterRegistry());
            Pool pool = context.getBean(Pool.class);
            pool.addTask(gate::pass);
            gate.awaitReached();
            pool.addTask(gate::pass);
            assertThat(readings(registry)).containsEntry("executor.queue.remaining", 1);
            pool.addTask(gate::pass);
            IntStream.range(0, 3).forEach(unused -> new Thread(() -> pool.addTask(gate::pass)).start());
            await().until(() ->
                    pool.stats().waitingSubmitters() == 3 && pool.stats().stuckTasks() == 1);

            assertThat(readings(registry))
                    .containsEntry("pool.workers.busy", 1)
                    .containsEntry("pool.queue.depth", 2)
                    .containsEntry("pool.capacity", 1)
                    .containsEntry("pool.queue.capacity", 2)
                    .containsEntry("pool.submitters.waiting", 3)
                    .containsEntry("pool.tasks.stuck", 1)
                    .containsEntry("executor.queued", 2)
                    .containsEntry("executor.queue.remaining", 0);

            pool.resize(7, 4);
            await().until(() -> pool.stats().busyWorkers() == 6);

            assertThat(readings(registry))
                    .containsEntry("pool.capacity", 7)
                    .containsEntry("pool.submitters.waiting", 0)
                    .containsEntry("executor.active", 6)
                    .containsEntry("executor.pool.core", 7)
                    .containsEntry("executor.pool.max", 7)
                    .containsEntry("executor.queue.remaining", 4);
        }
    }

    @Test
    void afterABurstIdleWorkersCountAsRunningButNotAsBusy() throws Exception {
        try (var context = App.of().with("pool.defaults.capacity=8").start();
                Gate gate = new Gate()) {
            MeterRegistry registry = bind(context, new SimpleMeterRegistry());
            Pool pool = context.getBean(Pool.class);
            CountDownLatch burst = new CountDownLatch(8);
            for (int task = 0; task < 8; task++) {
                pool.addTask(() -> {
                    burst.countDown();
                    burst.await();
                });
            }
            assertThat(pool.awaitIdle(Duration.ofSeconds(30))).isTrue();
            pool.addTask(gate::pass);
            gate.awaitReached();

            assertThat(readings(registry))
                    .containsEntry("pool.workers.running", 8)
                    .containsEntry("executor.pool.size", 8)
                    .containsEntry("pool.workers.busy", 1)
                    .containsEntry("pool.queue.depth", 0);
        }
    }

    @Test
    void eachOutcomeIsCountedByTheTimeItsFutureCompletes() {
        try (var context = App.of()
                .with("pool.defaults.capacity=1", "pool.defaults.queue-capacity=0")
                .start()) {
            MeterRegistry registry = bind(context, new SimpleMeterRegistry());
            Pool pool = context.getBean(Pool.class);
            for (int count = 1; count <= 5; count++) {
                pool.submit(() -> 1).join();
                assertThat(readings(registry)).containsEntry("succeeded", count);
            }
            awaitEnd(pool.withRetry(Retry.attempts(7).withBackoff(Duration.ofMillis(1), Duration.ofMillis(1)))
                    .submitTask(() -> {
                        throw new IOException();
                    }));
            pool.pause();
            for (int count = 0; count < 2; count++) {
                awaitEnd(pool.withQueueTimeout(Duration.ofMillis(1)).submit(() -> 1));
            }
            for (int count = 0; count < 3; count++) {
                pool.submit(() -> 1).cancel(false);
            }
            pool.addTask(() -> {});
            for (int count = 0; count < 4; count++) {
                assertThat(pool.tryAddTask(() -> {})).isFalse();
            }

            assertThat(readings(registry))
                    .containsEntry("failed", 1)
                    .containsEntry("timed_out", 2)
                    .containsEntry("cancelled", 3)
                    .containsEntry("rejected", 4)
                    .containsEntry("pool.tasks.retried", 6)
                    .containsEntry("executor.completed", 11);
        }
    }

    private static void awaitEnd(CompletableFuture<?> future) {
        future.handle((value, failure) -> null).join();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void executorMetersShareTheirFamiliesWithAJdkPoolsInEitherOrder(boolean poolFirst) {
        ExecutorService jdk = Executors.newFixedThreadPool(1);
        try (var context = App.of().start()) {
            var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT).throwExceptionOnRegistrationFailure();
            List<MeterBinder> binders =
                    List.of(context.getBean(MeterBinder.class), new ExecutorServiceMetrics(jdk, "jdk", List.of()));
            binders.get(poolFirst ? 0 : 1).bindTo(registry);
            binders.get(poolFirst ? 1 : 0).bindTo(registry);

            assertThat(executorMetersOf("default", registry)).hasSize(7).isEqualTo(executorMetersOf("jdk", registry));
            assertThat(seriesOf("default", registry.scrape())).hasSize(7).isEqualTo(seriesOf("jdk", registry.scrape()));
        } finally {
            jdk.shutdown();
        }
    }

    private static List<String> executorMetersOf(String name, MeterRegistry registry) {
        return metersOf(name, registry).stream()
                .map(Meter::getId)
                .filter(id -> id.getName().startsWith("executor."))
                .map(id -> String.join(
                        "|",
                        id.getName(),
                        id.getType().name(),
                        id.getBaseUnit(),
                        id.getDescription(),
                        "" + id.getTags().size()))
                .sorted()
                .toList();
    }

    private static List<String> seriesOf(String name, String scrape) {
        return scrape.lines()
                .filter(line -> line.startsWith("executor_") && line.contains("{name=\"" + name + "\"}"))
                .map(line -> line.substring(0, line.indexOf('{')))
                .toList();
    }

    @Test
    void aScrapeAfterGarbageCollectionsShowsThePoolBesideBootsExecutorWithNoNaN() {
        try (var context = App.fullyConfigured()
                .with("management.endpoints.web.exposure.include=prometheus")
                .withWebServer()
                .start()) {
            IntStream.range(0, 3).forEach(unused -> System.gc());
            String scrape = App.get(context, "/actuator/prometheus");

            assertThat(seriesOf("default", scrape)).hasSize(7).isEqualTo(seriesOf("applicationTaskExecutor", scrape));
            assertThat(scrape.lines().filter(line -> line.contains("name=\"default\"")))
                    .noneMatch(line -> line.contains("NaN"))
                    .contains(
                            "pool_queue_capacity{name=\"default\"} 1000.0",
                            "pool_tasks_total{name=\"default\",outcome=\"timed_out\"} 0.0",
                            "pool_task_wait_seconds_count{name=\"default\"} 0");
        }
    }

    @Test
    void aTerminatedPoolsMetersLeaveEveryRegistryAlsoWhenAFilterRenamedThem() {
        try (var context = App.fullyConfigured(Prometheus.class, SecondRegistry.class, Renaming.class)
                .with("pool.instances.mail.capacity=1", "pool.instances.sms.capacity=1")
                .start()) {
            var registries = context.getBeansOfType(MeterRegistry.class).values();
            assertThat(registries)
                    .hasSize(3)
                    .allSatisfy(
                            registry -> assertThat(metersOf("mail", registry)).hasSize(METERS_OF_A_POOL));

            context.getBean(Pools.class).get("mail").close();

            assertThat(registries).allSatisfy(registry -> {
                assertThat(metersOf("mail", registry)).isEmpty();
                assertThat(metersOf("sms", registry)).hasSize(METERS_OF_A_POOL);
            });
            assertThat(context.getBean(PrometheusMeterRegistry.class).scrape())
                    .contains("shop_pool_capacity{name=\"sms\",region=\"north\"}")
                    .doesNotContain("name=\"mail\"");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void ownPoolsAreMeteredWheneverTheyAreMadeAndGetBootsCommonTags(boolean lazyApplication) {
        try (var context = App.fullyConfigured(OwnPools.class)
                .with("management.metrics.tags.region=north", "spring.main.lazy-initialization=" + lazyApplication)
                .start()) {
            MeterRegistry registry = context.getBean(MeterRegistry.class);
            for (String name : List.of("early", "lazy", "late")) {
                context.getBean(name, Pool.class).submit(() -> 1).join();

                assertThat(metersOf(name, registry)).hasSize(METERS_OF_A_POOL);
                assertThat(registry.get("pool.task.run")
                                .tags("name", name, "region", "north")
                                .timer()
                                .count())
                        .isEqualTo(1);
            }
        }
    }
}
