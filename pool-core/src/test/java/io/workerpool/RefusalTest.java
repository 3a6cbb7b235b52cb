package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RefusalTest extends PoolFixture {

    static Stream<Named<Consumer<Pool>>> waitingSubmissions() {
        return Stream.of(
                Named.of("addTask", pool -> pool.addTask(NOTHING)),
                Named.of("execute", pool -> pool.execute(() -> {})),
                returningFuture("submit a callable", pool -> pool.submit(() -> 1)),
                returningFuture("submit a runnable", pool -> pool.submit(() -> {})),
                returningFuture("submit with a result", pool -> pool.submit(() -> {}, 1)),
                returningFuture("submitTask", pool -> pool.submitTask(NOTHING)),
                returningFuture("submitStage", pool -> pool.submitStage(() -> null)));
    }

    private static Named<Consumer<Pool>> returningFuture(String name, Function<Pool, CompletableFuture<?>> submission) {
        return Named.of(name, pool -> submission.apply(pool).join());
    }

    @ParameterizedTest
    @MethodSource("waitingSubmissions")
    void zeroSubmitTimeoutRefusesAtOnceWithTheCounts(Consumer<Pool> submission) {
        Pool pool = pool(3, 10, builder -> builder.submitTimeout(Duration.ZERO));
        fill(pool);

        assertThatThrownBy(() -> submission.accept(pool))
                .isInstanceOf(PoolFullException.class)
                .hasMessageStartingWith("Pool '%s' is still full after ", pool.name())
                .hasMessageEndingWith("(3 of 3 running, 10 of 10 queued, 0 waiting)");
        assertThat(pool.stats().rejected()).isOne();
        assertThat(pool.stats().accepted()).isEqualTo(13);
    }

    @ParameterizedTest
    @MethodSource("waitingSubmissions")
    void closedPoolRefusesWithItsOwnType(Consumer<Pool> submission) {
        Pool pool = pool(1, 1);
        pool.shutdown();

        assertThatThrownBy(() -> submission.accept(pool))
                .isInstanceOf(PoolClosedException.class)
                .hasMessage("Pool '%s' is closed (0 of 1 running, 0 of 1 queued, 0 waiting)", pool.name());
        assertThat(pool.stats().rejected()).isOne();
    }

    @ParameterizedTest
    @MethodSource("waitingSubmissions")
    void interruptedSubmitterIsRefusedAndKeepsItsFlag(Consumer<Pool> submission) throws Exception {
        Pool pool = pool(1, 1);
        Gate gate = fill(pool);
        Caller<Boolean> submitter = waitingSubmitter(pool, () -> {
            assertThatThrownBy(() -> submission.accept(pool))
                    .isExactlyInstanceOf(RejectedExecutionException.class)
                    .hasMessageContaining(pool.name())
                    .hasCauseInstanceOf(InterruptedException.class);
            return Thread.interrupted();
        });

        submitter.interrupt();

        assertThat(resultOf(submitter)).isTrue();
        gate.open();
        assertThat(statsOnceIdle(pool).accepted()).isEqualTo(2);
    }

    @Test
    void nextInLineGetsTheRoomWhenTheFirstGivesUp() throws Exception {
        Pool pool = pool(1, 0);
        Gate gate = fill(pool);
        Caller<Void> first = waitingSubmitter(pool);
        Caller<Void> second = waitingSubmitter(pool);

        first.interrupt();
        assertThat(failureOf(first)).isInstanceOf(RejectedExecutionException.class);
        gate.open();

        resultOf(second);
    }

    @Test
    void submitTimeoutIsWaitedOutAndReported() {
        Pool pool = pool(1, 0, builder -> builder.submitTimeout(BRIEFLY));
        fill(pool);
        long start = System.nanoTime();

        assertThatThrownBy(() -> pool.addTask(NOTHING))
                .isInstanceOf(PoolFullException.class)
                .hasMessageMatching(".* is still full after [1-9][0-9.]*m?s .*");
        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(BRIEFLY.toNanos());
    }

    @Test
    void tryAddTaskWaitsForItsOwnLimitNotThePools() {
        Pool pool = pool(1, 0, builder -> builder.submitTimeout(FOREVER));
        fill(pool);
        long start = System.nanoTime();

        assertThat(pool.tryAddTask(NOTHING, BRIEFLY)).isFalse();
        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(BRIEFLY.toNanos());
        assertThat(pool.tryAddTask(NOTHING, FOREVER.negated())).isFalse();
        assertThat(pool.tryAddTask(NOTHING)).isFalse();
        assertThat(pool.stats().rejected()).isEqualTo(3);
    }

    @Test
    void tryAddTaskTellsAClosedPoolFromAFullOne() {
        Pool pool = pool(1, 1);
        pool.shutdown();

        assertThatThrownBy(() -> pool.tryAddTask(NOTHING)).isInstanceOf(PoolClosedException.class);
        assertThatThrownBy(() -> pool.tryAddTask(NOTHING, FOREVER)).isInstanceOf(PoolClosedException.class);
    }

    @Test
    void shutdownRefusesWaitingSubmittersAndRunsAcceptedTasks() throws Exception {
        Pool pool = pool(1, 1);
        Gate gate = fill(pool);
        List<Caller<Void>> submitters =
                IntStream.range(0, 3).mapToObj(index -> waitingSubmitter(pool)).toList();

        pool.shutdown();

        assertThat(submitters)
                .allSatisfy(submitter -> assertThat(failureOf(submitter))
                        .isInstanceOf(PoolClosedException.class)
                        .hasMessageContaining("closed after a wait of"));
        gate.open();
        assertEndsCleanly(pool);
        assertThat(pool.stats().succeeded()).isEqualTo(2);
    }
}
