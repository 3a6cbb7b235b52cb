package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys, timers and maps keep nothing of a task that has ended. Each program has a small heap and a timer to itself. */
class LeftoversTest {

    private static final Duration NEVER = Duration.ofDays(1);

    @ParameterizedTest
    @ValueSource(classes = {DistinctKeys.class, LongMap.class, Timers.class})
    void nothingIsLeftBehind(Class<?> program) throws Exception {
        assertThat(ChildJvm.run(program)).isEqualTo(new ChildJvm(0, List.of()));
    }

    static final class DistinctKeys {

        public static void main(String[] arguments) {
            try (Pool pool = Pool.of(2, 1000)) {
                for (int key = 0; key < 1_000_000; key++) {
                    pool.withKey(key).addTask(() -> {});
                }
            }
        }
    }

    static final class LongMap {

        public static void main(String[] arguments) {
            try (Pool pool = Pool.of(2, Integer.MAX_VALUE)) {
                long last = pool.map(LongStream.range(0, 10_000_000).boxed(), item -> item + 1)
                        .reduce(0L, (previous, next) -> next == previous + 1 ? next : -1);
                if (last != 10_000_000) {
                    throw new AssertionError(last);
                }
            }
        }
    }

    /** The timer's thread leaves only when nothing is scheduled. */
    static final class Timers {

        public static void main(String[] arguments) throws Exception {
            Pool pool = Pool.builder("timed")
                    .capacity(1)
                    .queueTimeout(NEVER)
                    .runTimeout(NEVER)
                    .retry(Retry.attempts(2).withBackoff(NEVER, NEVER))
                    .build();
            pool.submit(() -> pool.submit(() -> "on a spare thread").get()).get();
            pool.submit(() -> pool.submit(() -> "never started").cancel(false)).get();
            CompletableFuture<?> retried = pool.submit(() -> {
                throw new IOException();
            });
            pool.submit(() -> retried.cancel(false)).get();

            Pool limited = Pool.builder("limited").rateLimit(1, NEVER).build();
            limited.submit(() -> "the only start").get();
            limited.addTask(() -> {});
            limited.shutdownNow();

            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (thread.getName().equals("pool-timer")) {
                    thread.join(30_000);
                    if (thread.isAlive()) {
                        throw new AssertionError("A timer is left");
                    }
                }
            }
        }
    }
}
