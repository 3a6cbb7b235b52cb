package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdmissionTest extends PoolFixture {

    @Test
    void coldPoolHoldsExactlyCapacityPlusQueueCapacity() throws Exception {
        for (int round = 0; round < 1_000; round++) {
            assertAcceptsTwentyOfTwentyOne(pool(10, 10)).shutdown();
        }
    }

    @Test
    void warmPoolHoldsExactlyCapacityPlusQueueCapacity() throws Exception {
        Pool pool = pool(10, 10, builder -> builder.minWorkers(10));
        for (int round = 0; round < 1_000; round++) {
            statsOnceIdle(assertAcceptsTwentyOfTwentyOne(pool));
        }
        assertThat(pool.stats().rejected()).isEqualTo(1_000);
    }

    private Pool assertAcceptsTwentyOfTwentyOne(Pool pool) {
        Gate gate = gate();
        long accepted = IntStream.range(0, 21)
                .filter(attempt -> pool.tryAddTask(gate::pass))
                .count();
        gate.open();
        assertThat(accepted).isEqualTo(20);
        return pool;
    }

    @Test
    void roomIsFreeBeforeTheFutureCompletes() throws Exception {
        Pool pool = pool(1, 0, builder -> builder.submitTimeout(Duration.ZERO));
        for (int round = 0; round < 100_000; round++) {
            pool.submitTask(NOTHING).get();
        }
        assertThat(pool.stats().succeeded()).isEqualTo(100_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 8})
    void growsToCapacityBeforeItQueues(int idleWorkers) throws Exception {
        Pool pool = pool(8, 1_000, builder -> builder.minWorkers(idleWorkers));
        CyclicBarrier barrier = new CyclicBarrier(8);
        for (int task = 0; task < 8; task++) {
            pool.addTask(barrier::await);
        }
        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(8);
    }

    @Test
    void crowdOnAColdPoolNeverExceedsCapacity() throws Exception {
        Pool pool = pool(4, 8);
        Overlap overlap = new Overlap();
        Gate gate = gate();
        Set<Thread> workers = ConcurrentHashMap.newKeySet();
        Task task = overlap.around(() -> {
            workers.add(Thread.currentThread());
            gate.pass();
        });

        Caller<Void> crowd = Caller.startTask(() -> together(64, () -> pool.addTask(task)));
        eventually(() -> pool.stats().waitingSubmitters() == 64 - 12 && gate.arrivals() >= 4);
        gate.open();
        resultOf(crowd);

        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(64);
        assertThat(overlap.most()).isEqualTo(4);
        assertThat(workers).hasSize(4);
        assertThat(pool.runningWorkers()).isEqualTo(4);
    }

    @Test
    void waitingSubmitterIsNotStarvedByNewcomers() throws Exception {
        Pool pool = pool(1, 1);
        Gate first = fill(pool);
        Gate later = gate();
        Caller<Boolean> patient = waitingSubmitter(pool, () -> pool.tryAddTask(later::pass, FOREVER));
        CountDownLatch pushing = new CountDownLatch(4);

        // The newcomers' tasks keep their room, so the waiter stays out for good if they take both places.
        Caller<Void> newcomers = Caller.startTask(() -> together(4, () -> {
            pushing.countDown();
            while (!patient.isDone()) {
                pool.tryAddTask(later::pass);
            }
        }));
        pushing.await();
        first.open();

        assertThat(resultOf(patient)).isTrue();
        resultOf(newcomers);
    }

    @Test
    void freedPlaceIsKeptForTheFirstInLine() throws Exception {
        Pool pool = pool(1, 0);
        for (int round = 0; round < 50; round++) {
            Gate first = gate();
            Gate second = gate();
            // No newcomer is quicker than a callback on the worker that has just freed the place.
            CompletableFuture<Boolean> overtook =
                    pool.submit(first::pass).thenApply(passed -> pool.tryAddTask(NOTHING));
            Caller<Boolean> patient = waitingSubmitter(pool, () -> pool.tryAddTask(second::pass, FOREVER));

            first.open();

            assertThat(resultOf(overtook)).isFalse();
            assertThat(resultOf(patient)).isTrue();
            second.open();
        }
    }

    @Test
    void tasksStartInTheOrderOfTheirArrival() throws Exception {
        Pool pool = pool(1, 1_000);
        Gate gate = occupy(pool);
        Queue<Integer> order = new ConcurrentLinkedQueue<>();
        List<Integer> numbers = IntStream.range(0, 1_000).boxed().toList();
        numbers.forEach(number -> pool.addTask(() -> order.add(number)));
        gate.open();

        statsOnceIdle(pool);
        assertThat(order).containsExactlyElementsOf(numbers);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 100})
    void submitterWaitsUntilOneTaskEnds(int queueCapacity) throws Exception {
        Pool pool = pool(1, queueCapacity);
        Gate first = occupy(pool);
        Gate rest = gate();
        for (int slot = 0; slot < queueCapacity; slot++) {
            pool.addTask(rest::pass);
        }
        Caller<Void> submitter = waitingSubmitter(pool);
        assertThat(submitter).isNotDone();

        first.open();

        resultOf(submitter);
        assertThat(pool.stats().waitingSubmitters()).isZero();
    }

    @Test
    void largestSizesDoNotOverflow() throws Exception {
        Duration longest = Duration.ofSeconds(Long.MAX_VALUE);
        Pool pool = pool(
                Integer.MAX_VALUE,
                Integer.MAX_VALUE,
                builder -> builder.idleTimeout(longest).submitTimeout(longest));

        assertThat(pool.tryAddTask(NOTHING, longest)).isTrue();
        assertThat(pool.awaitIdle(longest)).isTrue();
        assertThat(pool.close(longest)).isTrue();
    }
}
