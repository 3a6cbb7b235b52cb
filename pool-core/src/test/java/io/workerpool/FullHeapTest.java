package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Another thread keeps the heap full for two seconds. Afterwards the pool must be whole, and keep the JVM alive. */
class FullHeapTest {

    @ParameterizedTest
    @ValueSource(strings = {"plain", "policies"})
    void everyFutureCompletesAndLaterTasksRun(String kind) throws Exception {
        ChildJvm child = ChildJvm.run(
                List.of("-Xmx64m", "-XX:-UseSerialGC", "-XX:+UseG1GC", "-XX:-ExitOnOutOfMemoryError"),
                Program.class,
                kind);

        assertThat(child.exitCode()).isZero();
        assertThat(child.output()).contains("all 2000 done", "4 run at once", "room for 2004", "20 ran");
    }

    static final class Program {

        private static Object[] ballast;

        public static void main(String[] arguments) throws Exception {
            Pool pool = Pool.of(4, 2_000);
            List<CompletableFuture<?>> futures = new ArrayList<>();
            CountDownLatch full = new CountDownLatch(1);
            for (int task = 0; task < 2_000; task++) {
                Submitter submitter = arguments[0].equals("plain")
                        ? pool
                        : pool.withKey(task % 7)
                                .withRunTimeout(Duration.ofMinutes(1))
                                .withRetry(Retry.attempts(2));
                futures.add(submitter.submit(() -> {
                    full.await();
                    LockSupport.parkNanos(1_000_000);
                    return new byte[64].length;
                }));
            }
            keepHeapFull(full);

            CompletableFuture.allOf(futures.toArray(CompletableFuture[]::new))
                    .handle((result, failure) -> true)
                    .get();
            System.out.println("all " + futures.size() + " done");
            pool.awaitIdle(Duration.ofDays(1));

            CountDownLatch running = new CountDownLatch(4);
            CountDownLatch release = new CountDownLatch(1);
            int room = 0;
            while (pool.tryAddTask(() -> {
                running.countDown();
                release.await();
            })) {
                room++;
            }
            running.await();
            System.out.println(pool.stats().busyWorkers() + " run at once");
            System.out.println("room for " + room);
            release.countDown();

            AtomicInteger ran = new AtomicInteger();
            for (int task = 0; task < 20; task++) {
                pool.addTask(() -> {
                    Thread.sleep(100);
                    if (ran.incrementAndGet() == 20) {
                        System.out.println("20 ran");
                    }
                });
            }
        }

        private static void keepHeapFull(CountDownLatch full) {
            long end = Long.MAX_VALUE;
            for (int size = 1 << 14; System.nanoTime() < end; ) {
                try {
                    Object[] more = new Object[size];
                    more[0] = ballast;
                    ballast = more;
                } catch (OutOfMemoryError expected) {
                    size = Math.max(1, size / 8);
                    if (size == 1 && end == Long.MAX_VALUE) {
                        end = System.nanoTime() + 2_000_000_000L;
                        full.countDown();
                    }
                }
            }
            ballast = null;
            // Newer JVMs go on throwing for a while, until they have seen a collection that frees enough.
            while (ballast == null) {
                try {
                    System.gc();
                    ballast = new Object[1 << 20];
                } catch (OutOfMemoryError notYet) {
                    Thread.onSpinWait();
                }
            }
        }
    }
}
