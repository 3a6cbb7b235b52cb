package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

class RateLimitTest extends PoolFixture {

    private static final Duration PERIOD = Duration.ofMillis(100);

    private final Queue<Long> starts = new ConcurrentLinkedQueue<>();

    @Test
    void startsKeepToTheLimit() throws Exception {
        Pool pool = pool(4, 20, builder -> builder.rateLimit(3, PERIOD));
        long begin = System.nanoTime();
        for (int task = 0; task < 12; task++) {
            pool.addTask(this::noteStart);
        }
        statsOnceIdle(pool);
        assertStartsSince(begin, 12, 3);
    }

    @Test
    void theWindowSlidesInsteadOfRefilling() throws Exception {
        Pool pool = pool(4, 20, builder -> builder.rateLimit(3, PERIOD));
        resultOf(pool.submitTask(NOTHING));
        Thread.sleep(PERIOD.toMillis() * 3 / 4);
        long begin = System.nanoTime();
        for (int task = 0; task < 6; task++) {
            pool.addTask(this::noteStart);
        }
        statsOnceIdle(pool);
        assertStartsSince(begin, 6, 3);
    }

    @Test
    void retriesCount() {
        Pool pool = pool(
                2,
                0,
                builder -> builder.rateLimit(1, PERIOD)
                        .retry(Retry.attempts(4).withBackoff(Duration.ZERO, Duration.ZERO)));
        long begin = System.nanoTime();
        assertThat(failureOf(pool.submit(() -> {
                    noteStart();
                    throw new IOException();
                })))
                .isInstanceOf(IOException.class);
        assertStartsSince(begin, 4, 1);
    }

    @Test
    void spareThreadsCount() throws Exception {
        Pool pool = pool(1, 5, builder -> builder.rateLimit(1, PERIOD));
        long begin = System.nanoTime();
        resultOf(pool.submitTask(() -> {
            noteStart();
            for (int child = 0; child < 3; child++) {
                pool.submitTask(this::noteStart).get();
            }
        }));
        assertStartsSince(begin, 4, 1);
        assertThat(pool.stats().gaveWay()).isEqualTo(3);
    }

    @Test
    void aWholePeriodsStartsComeAtOnceAndTheRestHoldNoWorker() throws Exception {
        Pool pool = pool(8, 0, builder -> builder.rateLimit(3, FOREVER).idleTimeout(Duration.ofMillis(1)));
        for (int task = 0; task < 8; task++) {
            pool.addTask(this::noteStart);
        }
        eventually(() -> starts.size() >= 3 && pool.runningWorkers() == 0);
        assertThat(starts).hasSize(3);
        assertThat(pool.queueDepth()).isEqualTo(5);
    }

    @Test
    void badValuesAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Pool.builder("bad").rateLimit(0, PERIOD))
                .withMessageContaining("starts");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Pool.builder("bad").rateLimit(1, Duration.ZERO))
                .withMessageContaining("period");
    }

    private void noteStart() {
        starts.add(System.nanoTime());
    }

    /** A task reads the clock some time after its start, so the gap between two readings proves nothing. */
    private void assertStartsSince(long begin, int count, int perPeriod) {
        List<Long> sorted = starts.stream().sorted().toList();
        assertThat(sorted).hasSize(count);
        for (int index = 0; index < count; index++) {
            assertThat(sorted.get(index) - begin).isGreaterThanOrEqualTo(index / perPeriod * PERIOD.toNanos());
        }
    }
}
