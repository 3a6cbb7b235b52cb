package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MapTest extends PoolFixture {

    private final AtomicInteger read = new AtomicInteger();
    private final Stream<Integer> endless = Stream.generate(read::getAndIncrement);

    @Test
    void readsNothingUntilAskedAndThenKeepsTheOrderOfAnEndlessStream() {
        try (Stream<Integer> results = pool(4, 4).map(endless, item -> -item)) {
            assertThat(read).hasValue(0);
            assertThat(results.limit(1000).toList())
                    .isEqualTo(IntStream.range(0, 1000).mapToObj(item -> -item).toList());
        }
        assertThat(read).hasValueLessThanOrEqualTo(1008);
    }

    @Test
    void runsInParallelBehindASlowItemUpToThePoolsBound() throws Exception {
        Pool pool = pool(2, 3, builder -> builder.submitTimeout(Duration.ZERO));
        Gate gate = gate();
        Caller<List<Integer>> reader = Caller.start(() -> pool.map(endless, item -> item > 0 || gate.pass() ? item : -1)
                .limit(7)
                .toList());
        eventually(() -> pool.stats().succeeded() >= 4 && reader.isParked());
        assertThat(read).hasValue(5);
        gate.open();
        assertThat(resultOf(reader)).containsExactly(0, 1, 2, 3, 4, 5, 6);
    }

    @Test
    void takesEmptyStreamsAndNulls() {
        Pool pool = pool(1, 0);
        assertThat(pool.map(Stream.empty(), item -> item).toList()).isEmpty();
        assertThat(pool.map(Stream.of("a", null), item -> item).toList()).containsExactly("a", null);
    }

    @Test
    void aLaterItemsFailureInterruptsAnEarlierOneAndIsThrown() {
        IOException failure = new IOException();
        Gate never = gate();
        Stream<Boolean> results = pool(2, 0).map(endless, item -> {
            if (item == 1) {
                never.awaitArrivals(1);
                throw failure;
            }
            return never.pass();
        });
        assertThatThrownBy(results::toList)
                .isInstanceOf(CompletionException.class)
                .cause()
                .isSameAs(failure);
        never.awaitInterrupts(1);
        assertThat(read).hasValue(2);
    }

    @Test
    void closingCancelsWhatIsInFlightAndClosesTheSource() throws Exception {
        Pool pool = pool(2, 0);
        Gate never = gate();
        AtomicBoolean closed = new AtomicBoolean();
        try (Stream<Boolean> results = pool.map(endless.onClose(() -> closed.set(true)), item -> {
            if (item == 0) {
                never.awaitArrivals(1);
                return true;
            }
            return never.pass();
        })) {
            assertThat(results.findFirst()).contains(true);
        }
        assertThat(statsOnceIdle(pool).cancelled()).isEqualTo(1);
        assertThat(closed).isTrue();
    }

    @Test
    void aFailingSourceCancelsWhatIsInFlight() throws Exception {
        Pool pool = pool(2, 2);
        Gate never = gate();
        Stream<Boolean> results = pool.map(endless.map(item -> 1 / (2 - item)), item -> never.pass());
        assertThatThrownBy(results::toList).isInstanceOf(ArithmeticException.class);
        assertThat(statsOnceIdle(pool).cancelled()).isEqualTo(2);
    }

    @Test
    void anInterruptedReaderCancelsWhatIsInFlightAndKeepsItsFlag() throws Exception {
        Pool pool = pool(2, 0);
        Gate never = gate();
        Caller<Boolean> reader = Caller.start(() -> {
            assertThatThrownBy(pool.map(endless, item -> never.pass())::toList)
                    .hasCauseInstanceOf(InterruptedException.class);
            return Thread.interrupted();
        });
        never.awaitArrivals(2);
        reader.interrupt();
        assertThat(resultOf(reader)).isTrue();
        never.awaitInterrupts(2);
    }
}
