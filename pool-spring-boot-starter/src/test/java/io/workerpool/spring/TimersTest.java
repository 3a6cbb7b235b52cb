package io.workerpool.spring;

import static io.workerpool.spring.MetersTest.bind;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.workerpool.Pool;
import io.workerpool.Retry;
import io.workerpool.spring.MetersTest.Prometheus;
import io.workerpool.spring.MetersTest.SecondRegistry;
import io.workerpool.spring.contract.WaitTimes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Import;

class TimersTest {

    static class CountingClock implements Clock {
        final AtomicInteger readings = new AtomicInteger();

        @Override
        public long wallTime() {
            return System.currentTimeMillis();
        }

        @Override
        public long monotonicTime() {
            readings.incrementAndGet();
            return System.nanoTime();
        }
    }

    @Import({Prometheus.class, SecondRegistry.class})
    static class TwoRegistries {}

    private static Timer timer(MeterRegistry registry, String name) {
        return registry.get(name).timer();
    }

    @Test
    void theWaitIsRecordedOnceAndTheRunForEachAttemptBeforeTheFutureCompletes() {
        try (var context = App.of().start()) {
            MockClock clock = new MockClock();
            MeterRegistry registry = bind(context, new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock));
            Pool pool = context.getBean(Pool.class);
            pool.pause();
            var runsAtTheEnd = pool.withRetry(Retry.attempts(3).withBackoff(Duration.ofMillis(1), Duration.ofMillis(1)))
                    .submitTask(() -> {
                        clock.addSeconds(2);
                        throw new IOException();
                    })
                    .handle((value, failure) -> timer(registry, "pool.task.run").count());
            clock.addSeconds(5);
            pool.resume();

            assertThat(runsAtTheEnd.join()).isEqualTo(3);
            assertThat(timer(registry, "pool.task.run").totalTime(SECONDS)).isEqualTo(6);
            assertThat(timer(registry, "pool.task.wait").count()).isEqualTo(1);
            assertThat(timer(registry, "pool.task.wait").totalTime(SECONDS)).isEqualTo(5);
            assertThat(context.getBean(WaitTimes.class).of(pool)).contains(new WaitTimes.Total(1, 5));
        }
    }

    @Test
    void theTotalWaitGrowsBeyondALongOfNanoseconds() {
        try (var context = App.of().start()) {
            MockClock clock = new MockClock();
            bind(context, new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock));
            Pool pool = context.getBean(Pool.class);
            pool.pause();
            var first = pool.submitTask(() -> {});
            var second = pool.submitTask(() -> {});
            clock.addSeconds(8_000_000_000L);
            pool.resume();
            first.join();
            second.join();

            assertThat(context.getBean(WaitTimes.class).of(pool)).contains(new WaitTimes.Total(2, 16e9));
        }
    }

    @Test
    void aTaskSubmittedBeforeThereIsARegistryRunsUntimed() {
        try (var context = App.of().start()) {
            Pool pool = context.getBean(Pool.class);
            pool.pause();
            var early = pool.submit(() -> "ran");
            assertThat(context.getBean(WaitTimes.class).of(pool)).isEmpty();
            MeterRegistry registry = bind(context, new SimpleMeterRegistry());
            pool.resume();

            assertThat(early.join()).isEqualTo("ran");
            assertThat(timer(registry, "pool.task.run").count()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRegistryThatIsBoundAloneAndInsideACompositeRecordsATaskOnce(boolean compositeFirst) {
        try (var context = App.of().start()) {
            MeterRegistry member = new SimpleMeterRegistry();
            MeterRegistry composite = new CompositeMeterRegistry().add(member);
            bind(context, compositeFirst ? composite : member);
            bind(context, compositeFirst ? member : composite);
            MeterRegistry apart = bind(context, new SimpleMeterRegistry());
            context.getBean(Pool.class).submit(() -> 1).join();

            assertThat(List.of(member, composite, apart)).allSatisfy(registry -> {
                assertThat(timer(registry, "pool.task.wait").count()).isEqualTo(1);
                assertThat(timer(registry, "pool.task.run").count()).isEqualTo(1);
            });
        }
    }

    @Test
    void aRegistryInsideTwoCompositesRecordsATaskOnce() {
        try (var context = App.of().start()) {
            MeterRegistry shared = new SimpleMeterRegistry();
            MeterRegistry first = new SimpleMeterRegistry();
            MeterRegistry second = new SimpleMeterRegistry();
            bind(context, new CompositeMeterRegistry().add(shared).add(first));
            bind(context, new CompositeMeterRegistry().add(shared).add(second));
            context.getBean(Pool.class).submit(() -> 1).join();

            assertThat(List.of(shared, first, second))
                    .extracting(registry -> timer(registry, "pool.task.run").count())
                    .containsExactly(1L, 1L, 1L);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "false, pool.task=true, 3, true",
        "true, pool.task=true, 3, true",
        "false, pool.task=false, 0, false",
        "true, pool.task=false, 0, false",
        "true, pool.task.wait=false, 3, false"
    })
    void aTaskCostsThreeClockReadingsOrNoneIfBothTimersAreDisabled(
            boolean composite, String enable, int readings, boolean timesWaits) {
        try (var context = App.fullyConfigured(CountingClock.class, composite ? TwoRegistries.class : Prometheus.class)
                .with("management.metrics.enable." + enable)
                .start()) {
            Pool pool = context.getBean(Pool.class);
            CountingClock clock = context.getBean(CountingClock.class);
            clock.readings.set(0);
            pool.submit(() -> 1).join();

            assertThat(clock.readings).hasValue(readings);
            assertThat(context.getBean(WaitTimes.class).of(pool).isPresent()).isEqualTo(timesWaits);
        }
    }

    @Test
    void percentilesAndHistogramsFollowBootsSettingsAndLeaveWithThePool() {
        try (var context = App.fullyConfigured(TwoRegistries.class)
                .with(
                        "management.metrics.distribution.percentiles.pool.task.run=0.99",
                        "management.metrics.distribution.percentiles-histogram.pool.task.wait=true")
                .start()) {
            var prometheus = context.getBean(PrometheusMeterRegistry.class);
            var simple = context.getBean(SimpleMeterRegistry.class);
            context.getBean(Pool.class).submit(() -> 1).join();

            assertThat(prometheus.scrape())
                    .contains("pool_task_run_seconds{name=\"default\",quantile=\"0.99\"}")
                    .contains("pool_task_wait_seconds_bucket{name=\"default\",le=\"+Inf\"} 1\n");
            assertThat(simple.find("pool.task.run.percentile").gauge()).isNotNull();

            context.getBean(Pool.class).close();

            assertThat(prometheus.scrape()).doesNotContain("pool_task");
            assertThat(simple.find("pool.task.run.percentile").gauge()).isNull();
        }
    }
}
