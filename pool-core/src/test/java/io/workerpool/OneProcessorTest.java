package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** With one processor nobody spins or dozes, so every hand-off depends on a wake-up. */
class OneProcessorTest {

    private static final int SUBMITTERS = 4;
    private static final int TASKS = 20_000;

    @Test
    void submittersOnAFullQueueGetEveryTaskRunOnce() throws Exception {
        ChildJvm child = ChildJvm.run(List.of("-Xmx32m", "-XX:ActiveProcessorCount=1"), Crowd.class);

        assertThat(child.output())
                .containsExactly(
                        "one processor: true",
                        "ran once: " + TASKS,
                        "accepted: " + TASKS,
                        "succeeded: " + TASKS,
                        "left over: 0");
        assertThat(child.exitCode()).isZero();
    }

    static final class Crowd {

        public static void main(String[] arguments) throws InterruptedException {
            // A queue of four is the shortest at which a submitter would otherwise doze.
            Pool pool = Pool.of(2, 4);
            AtomicIntegerArray runs = new AtomicIntegerArray(TASKS);
            List<Thread> submitters = IntStream.range(0, SUBMITTERS)
                    .mapToObj(first -> new Thread(() -> submitShare(pool, runs, first)))
                    .toList();

            // The pause makes sure that the queue fills and that every submitter has to wait.
            pool.pause();
            submitters.forEach(Thread::start);
            while (pool.stats().waitingSubmitters() < SUBMITTERS) {
                Thread.sleep(1);
            }
            pool.resume();
            for (Thread submitter : submitters) {
                submitter.join();
            }
            pool.close();

            PoolStats stats = pool.stats();
            long ranOnce = IntStream.range(0, TASKS)
                    .filter(task -> runs.get(task) == 1)
                    .count();
            System.out.println("one processor: " + (Runtime.getRuntime().availableProcessors() == 1));
            System.out.println("ran once: " + ranOnce);
            System.out.println("accepted: " + stats.accepted());
            System.out.println("succeeded: " + stats.succeeded());
            System.out.println("left over: " + (stats.queueDepth() + stats.busyWorkers() + stats.waitingSubmitters()));
        }

        private static void submitShare(Pool pool, AtomicIntegerArray runs, int first) {
            for (int task = first; task < TASKS; task += SUBMITTERS) {
                int number = task;
                pool.addTask(() -> runs.incrementAndGet(number));
            }
        }
    }
}
