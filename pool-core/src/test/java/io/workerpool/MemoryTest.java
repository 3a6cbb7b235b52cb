package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each program runs in a heap far smaller than what a leak would need. */
class MemoryTest {

    @ParameterizedTest
    @ValueSource(classes = {SubmitThenCancel.class, Burst.class, KeptFutures.class, GrowingChain.class})
    void fitsInASmallHeap(Class<?> program) throws Exception {
        assertThat(ChildJvm.run(program)).isEqualTo(new ChildJvm(0, List.of()));
    }

    /** A pool whose only worker is stuck until the gate opens, and whose queue has no practical limit. */
    static final class StuckPool implements AutoCloseable {

        final Pool pool = Pool.of(1, Integer.MAX_VALUE);
        final Gate gate = new Gate();

        StuckPool() {
            pool.addTask(gate::pass);
        }

        @Override
        public void close() {
            gate.open();
            pool.close();
            PoolStats stats = pool.stats();
            if (stats.accepted() != stats.succeeded() + stats.cancelled()) {
                throw new AssertionError(stats);
            }
        }
    }

    static final class SubmitThenCancel {

        public static void main(String[] arguments) {
            try (StuckPool stuck = new StuckPool()) {
                // A task that stays keeps the head of the queue from moving on.
                stuck.pool.addTask(() -> {});
                for (int round = 0; round < 10_000_000; round++) {
                    stuck.pool.submit(() -> 1).cancel(false);
                }
            }
        }
    }

    static final class Burst {

        public static void main(String[] arguments) throws InterruptedException {
            try (StuckPool stuck = new StuckPool()) {
                for (int task = 0; task < 4_000_000; task++) {
                    stuck.pool.addTask(() -> {});
                }
                stuck.gate.open();
                stuck.pool.awaitIdle(Duration.ofDays(1));
                // The burst took half the heap, and this needs more than the other half.
                Stream.generate(() -> new byte[1 << 16]).limit(20 * 16).forEach(new ArrayList<>()::add);
            }
        }
    }

    /** A future that is kept must not keep its task, whether that ran or was cancelled. */
    static final class KeptFutures {

        public static void main(String[] arguments) {
            List<CompletableFuture<Integer>> kept = new ArrayList<>();
            try (StuckPool stuck = new StuckPool();
                    Pool running = Pool.of(1, 0)) {
                for (int round = 0; round < 100; round++) {
                    byte[] captured = new byte[1 << 20];
                    kept.add(running.submit(() -> captured.length));
                    kept.add(stuck.pool.submit(() -> captured.length));
                    kept.get(kept.size() - 1).cancel(false);
                }
            }
        }
    }

    /** The last of a chain of stages must not keep those before it. */
    static final class GrowingChain {

        public static void main(String[] arguments) {
            try (Pool pool = Pool.of(1, 1)) {
                CompletableFuture<byte[]> last = pool.submit(() -> new byte[0]);
                for (int round = 0; round < 100; round++) {
                    CompletableFuture<Void> go = new CompletableFuture<>();
                    last = last.thenCompose(previous -> go).thenApplyAsync(ignored -> new byte[1 << 20], pool);
                    go.complete(null);
                    last.join();
                }
            }
        }
    }
}
