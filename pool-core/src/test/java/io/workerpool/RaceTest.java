package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class RaceTest extends PoolFixture {

    @Test
    void taskThatArrivesAsTheWorkerRetiresStillRuns() throws Exception {
        // Four pools share the 10,000 rounds, which are mostly pauses.
        together(4, () -> {
            Pool pool = pool(1, 1, builder -> builder.idleTimeout(Duration.ofMillis(1)));
            for (int round = 0; round < 2_500; round++) {
                resultOf(pool.submitTask(NOTHING));
                LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(800_000, 1_200_000));
            }
            assertThat(pool.stats().succeeded()).isEqualTo(2_500);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8})
    void millionTasksPassThroughAShortQueue(int submitters) throws Exception {
        Pool pool = pool(100, 5);
        LongAdder ran = new LongAdder();

        together(submitters, () -> {
            for (int task = 0; task < 1_000_000 / submitters; task++) {
                pool.addTask(ran::increment);
            }
        });

        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(1_000_000);
        assertThat(ran.sum()).isEqualTo(1_000_000);
    }

    @Test
    void taskThatRacesAShutdownIsRunRefusedOrHandedBackExactlyOnce() throws Exception {
        int submitters = 8;
        List<ShutdownRound> rounds = IntStream.range(0, 10_000)
                .mapToObj(round -> new ShutdownRound(Pool.of(2, 2), round))
                .toList();
        CyclicBarrier nextRound = new CyclicBarrier(submitters);

        together(submitters, () -> {
            for (ShutdownRound round : rounds) {
                nextRound.await();
                round.submit();
                round.submit();
            }
        });

        for (ShutdownRound round : rounds) {
            assertEndsCleanly(round.pool);
            assertThat(round.endings.toString())
                    .isEqualTo(Collections.nCopies(ShutdownRound.TASKS, 1).toString());
        }
    }

    /** The rounds differ in which submission sets off the shutdown, and in its kind. */
    private static final class ShutdownRound {

        static final int TASKS = 16;

        final Pool pool;
        final AtomicIntegerArray endings = new AtomicIntegerArray(TASKS);

        private final AtomicInteger submissions = new AtomicInteger();
        private final int number;

        ShutdownRound(Pool pool, int number) {
            this.pool = pool;
            this.number = number;
        }

        void submit() {
            int task = submissions.getAndIncrement();
            if (task == number / 2 % TASKS) {
                shutDown();
            }
            try {
                pool.execute(() -> endings.incrementAndGet(task));
            } catch (PoolClosedException refused) {
                endings.incrementAndGet(task);
            }
        }

        private void shutDown() {
            if (number % 2 == 0) {
                pool.shutdown();
            } else {
                pool.shutdownNow().forEach(Runnable::run);
            }
        }
    }

    @Test
    void cancellingOneTaskNeverInterruptsTheNext() throws Exception {
        Pool pool = pool(1, 4);
        LongAdder strayInterrupts = new LongAdder();
        for (int round = 0; round < 100_000; round++) {
            int length = round % 64;
            CompletableFuture<Void> first = pool.submitTask(() -> spin(length));
            CompletableFuture<Void> next = pool.submitTask(() -> {
                spin(16);
                if (Thread.currentThread().isInterrupted()) {
                    strayInterrupts.increment();
                }
            });
            spin(round % 61);
            first.cancel(true);
            assertThat(first.isDone()).isTrue();
            next.get();
        }
        assertThat(strayInterrupts.sum()).isZero();
        assertThat(statsOnceIdle(pool).accepted()).isEqualTo(200_000);
    }

    private static void spin(int times) {
        for (int turn = 0; turn < times; turn++) {
            Thread.onSpinWait();
        }
    }

    @Test
    void countsAgreeWithTheFuturesWhenCancelsRaceWorkers() throws Exception {
        Pool pool = pool(3, 600);
        LongAdder cancelled = new LongAdder();

        together(4, () -> {
            for (int batch = 0; batch < 50; batch++) {
                List<CompletableFuture<Void>> futures = Stream.generate(() -> pool.submitTask(NOTHING))
                        .limit(300)
                        .toList();
                cancelled.add(
                        futures.stream().filter(future -> future.cancel(true)).count());
            }
        });

        PoolStats stats = statsOnceIdle(pool);
        assertThat(stats.cancelled()).isEqualTo(cancelled.sum());
        assertThat(stats.succeeded()).isEqualTo(60_000 - cancelled.sum());
    }
}
