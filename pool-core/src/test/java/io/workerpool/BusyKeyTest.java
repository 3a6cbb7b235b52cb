package io.workerpool;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No key, however busy or broken, harms the tasks of other keys. */
class BusyKeyTest extends PoolFixture {

    @ParameterizedTest
    @ValueSource(ints = {0, 100})
    void anotherKeyStartsAtOnceBesideABusyOneAndItsBlockedSubmitter(int queueCapacity) throws Exception {
        Pool pool = pool(8, queueCapacity);
        Gate gate = gate();
        Submitter busy = pool.withKey("busy");
        int accepted = 0;
        while (busy.tryAddTask(gate::pass)) {
            accepted++;
        }
        Caller<Boolean> blocked =
                waitingSubmitter(pool, () -> busy.submit(gate::pass).get());

        assertThat(accepted).isEqualTo(1 + queueCapacity);
        Gate others = gate();
        for (int key = 0; key < 7; key++) {
            assertThat(pool.withKey(key).tryAddTask(others::passUnlessInterrupted))
                    .isTrue();
        }
        others.awaitArrivals(7);

        gate.open();
        assertThat(resultOf(blocked)).isTrue();
    }

    @Test
    void aSubmitterThatWaitsForOneKeyHoldsUpNoneWhoseKeyHasComeFree() throws Exception {
        Pool pool = pool(4, 0);
        Gate first = gate();
        Gate second = gate();
        pool.withKey("first").addTask(first::passUnlessInterrupted);
        pool.withKey("second").addTask(second::pass);
        Caller<Integer> ahead = waitingSubmitter(
                pool, () -> pool.withKey("first").submit(() -> 1).get());
        Caller<Integer> behind = waitingSubmitter(
                pool, () -> pool.withKey("second").submit(() -> 2).get());

        second.open();

        assertThat(resultOf(behind)).isEqualTo(2);
        assertThat(ahead).isNotDone();
    }

    @Test
    void aRefusalSaysThatTheKeysFillTheQueue() {
        Pool pool = pool(4, 0, builder -> builder.submitTimeout(BRIEFLY));
        pool.withKey("key").addTask(gate()::passUnlessInterrupted);

        assertThatThrownBy(() -> pool.withKey("key").addTask(NOTHING))
                .isInstanceOf(PoolFullException.class)
                .hasMessageContaining("wait for their keys");
    }

    @Test
    void aTaskCanFillTheQueueWithItsOwnKeyWhileOtherWorkGoesOn() throws Exception {
        Pool pool = pool(4, 2);
        pool.addTask(gate()::passUnlessInterrupted);

        resultOf(pool.withKey("key")
                .submitTask(() -> IntStream.range(0, 10)
                        .forEach(child -> pool.withKey("key").addTask(NOTHING))));

        eventually(() -> pool.stats().succeeded() == 11);
    }

    @Test
    void manySubmittersOfFewKeysKeepTheirOrderThroughAShortQueue() throws Exception {
        Pool pool = pool(3, 1);
        AtomicInteger submitters = new AtomicInteger();
        List<Overlap> keys = List.of(new Overlap(), new Overlap());

        together(6, () -> {
            int key = submitters.getAndIncrement() % keys.size();
            AtomicInteger next = new AtomicInteger();
            for (int task = 0; task < 2_000; task++) {
                int number = task;
                pool.withKey(key)
                        .addTask(keys.get(key)
                                .around(() -> assertThat(next.getAndIncrement()).isEqualTo(number)));
            }
        });

        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(12_000);
        assertThat(keys).allMatch(overlap -> overlap.most() == 1);
    }

    @Test
    void wholeNumbersAreEqualByValue() {
        Pool pool = pool(8, 0);
        pool.withKey(7).addTask(gate()::passUnlessInterrupted);

        for (Object same : List.of(7L, (short) 7, (byte) 7, BigInteger.valueOf(7))) {
            assertThat(pool.withKey(same).tryAddTask(NOTHING)).isFalse();
        }
        for (Object other : List.of("7", 7.0, 7L << 32)) {
            assertThat(pool.withKey(other).tryAddTask(NOTHING)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEqualsThatThrowsOrBlocksHarmsOnlyItsOwnSubmitter(boolean blocks) throws Exception {
        Pool pool = pool(4, 10);
        Gate running = gate();
        Gate comparing = gate();
        AtomicReference<Runnable> onEquals = new AtomicReference<>(() -> {});
        CompletableFuture<Boolean> ends = pool.withKey(new Colliding(onEquals)).submit(running::pass);
        CompletableFuture<Boolean> cancelled =
                pool.withKey(new Colliding(onEquals)).submit(gate()::pass);
        onEquals.set(() -> {
            comparing.passUnlessInterrupted();
            throw new IllegalStateException("detached");
        });
        if (!blocks) {
            comparing.open();
        }
        Caller<Void> late =
                Caller.startTask(() -> pool.withKey(new Colliding(onEquals)).addTask(NOTHING));
        comparing.awaitArrivals(1);

        running.open();

        assertThat(resultOf(ends)).isTrue();
        assertThat(cancelled.cancel(true)).isTrue();
        assertThat(statsOnceIdle(pool).accepted()).isEqualTo(2);
        comparing.open();
        assertThat(failureOf(late))
                .isInstanceOf(RejectedExecutionException.class)
                .hasRootCauseMessage("detached");
    }

    private record Colliding(AtomicReference<Runnable> onEquals) {

        @Override
        public boolean equals(Object other) {
            onEquals.get().run();
            return false;
        }

        @Override
        public int hashCode() {
            return 1;
        }
    }
}
