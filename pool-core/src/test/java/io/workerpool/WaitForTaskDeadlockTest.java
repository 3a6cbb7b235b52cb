package io.workerpool;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks that wait for other tasks of their own pool, or of a ring of pools. */
class WaitForTaskDeadlockTest extends PoolFixture {

    private static final ThreadLocal<String> TRANSACTION = new InheritableThreadLocal<>();

    @Test
    void parentsJoinTheirChildrenWhichSeeNothingOfThem() throws Exception {
        Pool pool = pool(16, 10_000);
        Overlap overlap = new Overlap();
        Gate gate = occupy(pool);
        Task child = overlap.around(() -> assertThat(TRANSACTION.get()).isNull());
        Task parent = () -> {
            TRANSACTION.set("the parent's");
            try {
                Stream.generate(() -> pool.submitTask(child)).limit(10).toList().forEach(CompletableFuture::join);
            } finally {
                TRANSACTION.remove();
            }
        };
        for (int count = 0; count < 100; count++) {
            pool.addTask(parent);
        }

        gate.open();

        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(16 + 100 + 1_000);
        assertThat(pool.stats().gaveWay()).isPositive();
        assertThat(overlap.most()).isLessThanOrEqualTo(16);
        assertThat(pool.runningWorkers()).isEqualTo(16);
    }

    /** Each makes a future of 2 from tasks of the pool. */
    static Stream<Named<Function<Pool, CompletableFuture<Integer>>>> stages() {
        return Stream.of(
                Named.of("the task's own", pool -> pool.submit(() -> 2)),
                Named.of("copy", pool -> pool.submit(() -> 2).copy()),
                Named.of(
                        "thenApply",
                        pool -> one(pool).thenApply(value -> value + 1).thenApply(value -> value)),
                Named.of("thenCompose", pool -> one(pool).thenCompose(value -> pool.submit(() -> value + 1))),
                Named.of("thenCombine", pool -> one(pool).thenCombine(one(pool), Integer::sum)),
                Named.of("applyToEither", pool -> one(pool).applyToEither(one(pool), value -> value + 1)),
                Named.of("thenApplyAsync elsewhere", pool -> one(pool).thenApplyAsync(value -> value + 1)),
                Named.of("thenApplyAsync", pool -> one(pool).thenApplyAsync(value -> value + 1, pool)),
                Named.of(
                        "thenApplyAsync through a wrapper",
                        pool -> one(pool).thenApplyAsync(value -> value + 1, task -> pool.execute(task))),
                Named.of("thenComposeAsync", pool -> one(pool).thenComposeAsync(value -> pool.submit(() -> 2), pool)),
                Named.of("thenCombineAsync", pool -> one(pool).thenCombineAsync(one(pool), Integer::sum, pool)),
                Named.of(
                        "exceptionallyCompose",
                        pool -> pool.<Integer>submit(throwing(new IOException()))
                                .exceptionallyCompose(failure -> pool.submit(() -> 2))),
                Named.of(
                        "a callback that joins",
                        pool -> one(pool).thenApply(value -> value + one(pool).join())),
                Named.of("submitStage", pool -> pool.submitStage(() -> one(pool).thenApply(value -> value + 1))));
    }

    private static CompletableFuture<Integer> one(Pool pool) {
        return pool.submit(() -> 1);
    }

    @ParameterizedTest
    @MethodSource("stages")
    void taskWaitsForAStageOfItsOwnPool(Function<Pool, CompletableFuture<Integer>> stage) throws Exception {
        for (Pool pool : List.of(pool(1, 0), pool(1, 10))) {
            assertThat(resultOf(pool.submit(() -> stage.apply(pool).join()))).isEqualTo(2);
            assertThat(resultOf(pool.submit(() -> stage.apply(pool).get()))).isEqualTo(2);
            assertThat(resultOf(pool.submit(() -> stage.apply(pool).get(1, DAYS))))
                    .isEqualTo(2);
        }
    }

    @ParameterizedTest
    @MethodSource("io.workerpool.AsyncStageTest#asyncSteps")
    void taskWaitsForAStageThatComesBackToItsOwnPool(AsyncStageTest.Step step) throws Exception {
        Pool own = pool(1, 10);
        Pool other = pool(1, 10);

        resultOf(own.submit(() -> step.after(other, own).join()));

        assertThat(own.stats().gaveWay()).isOne();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10})
    void ringThatRunsThroughACallbackEnds(int queueCapacity) throws Exception {
        Pool own = pool(1, queueCapacity);
        Pool roomy = pool(8, 10);
        Gate gate = gate();

        CompletableFuture<Integer> parent = own.submit(() -> {
            CompletableFuture<Integer> stage =
                    roomy.submit(gate::pass).thenApply(passed -> 1).thenApply(value -> value + one(own).join());
            gate.open();
            return stage.join();
        });

        assertThat(resultOf(parent)).isEqualTo(2);
    }

    @Test
    void onlyTheAwaitedTaskOvertakesTheQueue() throws Exception {
        Pool pool = pool(1, 10);

        CompletableFuture<Long> endedMeanwhile = pool.submit(() -> {
            pool.addTask(NOTHING);
            pool.submitTask(NOTHING).join();
            return pool.stats().succeeded();
        });

        assertThat(resultOf(endedMeanwhile)).isOne();
        assertThat(pool.stats().gaveWay()).isOne();
    }

    @Test
    void noSpareStartsWhileAWorkerCanMove() throws Exception {
        Pool pool = pool(2, 10);
        Gate gate = gate();
        pool.addTask(gate::pass);

        CompletableFuture<Integer> parent = pool.submit(() -> one(pool).join());

        assertThatThrownBy(() -> parent.get(BRIEFLY.toNanos(), NANOSECONDS)).isInstanceOf(TimeoutException.class);
        gate.open();
        assertThat(resultOf(parent)).isOne();
        assertThat(pool.stats().gaveWay()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 10})
    void taskInvokesOthersOnItsOwnPool(int queueCapacity) throws Exception {
        Pool pool = pool(1, queueCapacity);
        List<Callable<Integer>> tasks = List.of(throwing(new IOException()), () -> 1, () -> 1);

        assertThat(resultOf(pool.submit(() -> pool.invokeAll(tasks))))
                .hasSize(3)
                .noneMatch(Future::isCancelled);
        assertThat(resultOf(pool.submit(() -> pool.invokeAny(tasks)))).isOne();
    }

    @Test
    void timedInvocationMakesRoomByRunningItsOwnTasks() throws Exception {
        Pool pool = pool(1, 1);
        List<Callable<Integer>> depths = Collections.nCopies(5, pool::queueDepth);
        List<Callable<Integer>> lastSucceeds = List.of(throwing(new IOException()), () -> 1);

        assertThat(resultOf(pool.submit(() -> pool.invokeAll(depths, 1, DAYS))))
                .extracting(Future::get)
                .containsExactly(0, 0, 0, 0, 0);
        assertThat(resultOf(pool.submit(() -> pool.invokeAny(lastSucceeds, 1, DAYS))))
                .isOne();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void waitsAroundARingEnd(int size) throws Exception {
        List<Pool> ring = Stream.generate(() -> pool(1, 0)).limit(size).toList();

        assertThat(resultOf(nest(ring, 20))).isEqualTo(20);
    }

    @Test
    void waitFailsPast256LevelsSayingWhy() throws Exception {
        List<Pool> pool = List.of(pool(1, 1));

        assertThat(resultOf(nest(pool, 256))).isEqualTo(256);
        assertThat(failureOf(nest(pool, 257)))
                .rootCause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll(pool.get(0).name(), "256 levels");
    }

    private static CompletableFuture<Integer> nest(List<Pool> ring, int levels) {
        return ring.get(levels % ring.size())
                .submit(() -> levels == 0 ? 0 : nest(ring, levels - 1).join() + 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 1_000})
    void recursionFromManyCallersOverTwoPoolsEnds(int queueCapacity) throws Exception {
        List<Pool> pools = List.of(pool(2, queueCapacity), pool(3, queueCapacity));

        together(4, () -> assertThat(resultOf(fibonacci(pools, 10))).isEqualTo(55));
    }

    private static CompletableFuture<Integer> fibonacci(List<Pool> pools, int index) {
        return pools.get(index % 2)
                .submit(() -> index < 2
                        ? index
                        : fibonacci(pools, index - 1)
                                .thenCombine(fibonacci(pools, index - 2), Integer::sum)
                                .join());
    }

    @Test
    void capacityHoldsAfterAWaiterGivesUp() throws Exception {
        Pool pool = pool(1, 10);
        Gate child = gate();

        resultOf(pool.submitTask(() -> giveUpOnceStarted(pool.submit(child::pass), child)));

        assertNextTaskWaitsFor(child, pool);
    }

    @Test
    void capacityHoldsAfterAWaiterInARingGivesUp() throws Exception {
        Pool pool = pool(1, 10);
        Pool other = pool(1, 10);
        Gate child = gate();

        resultOf(pool.submitTask(() ->
                giveUpOnceStarted(other.submit(() -> pool.submit(child::pass).get()), child)));

        assertNextTaskWaitsFor(child, pool);
    }

    private static void giveUpOnceStarted(Future<?> awaited, Gate child) {
        while (child.arrivals() == 0) {
            assertThatThrownBy(() -> awaited.get(BRIEFLY.toNanos(), NANOSECONDS))
                    .isInstanceOf(TimeoutException.class);
        }
    }

    private static void assertNextTaskWaitsFor(Gate child, Pool pool) throws Exception {
        CompletableFuture<Void> next = pool.submitTask(NOTHING);
        assertThatThrownBy(() -> next.get(BRIEFLY.toNanos(), NANOSECONDS)).isInstanceOf(TimeoutException.class);
        child.open();
        resultOf(next);
    }

    @Test
    void joinIgnoresAnInterruptAndKeepsItButGetThrows() throws Exception {
        Pool pool = pool(1, 10);

        resultOf(pool.submitTask(() -> {
            CompletableFuture<Integer> child = one(pool);
            Thread.currentThread().interrupt();
            assertThatThrownBy(child::get).isInstanceOf(InterruptedException.class);
            Thread.currentThread().interrupt();
            assertThat(child.join()).isOne();
            assertThat(Thread.interrupted()).isTrue();
        }));
    }

    @Test
    void shutdownNowInterruptsASpare() throws Exception {
        Pool pool = pool(1, 10);
        Gate child = gate();
        CompletableFuture<Boolean> parent =
                pool.submit(() -> pool.submit(child::pass).join());
        child.awaitArrivals(1);

        pool.shutdownNow();

        assertThat(failureOf(parent)).hasRootCauseInstanceOf(InterruptedException.class);
    }

    @Test
    void aWaitForEitherStageStartsTheOneThatIsQueued() throws Exception {
        Pool pool = pool(1, 10);
        CompletableFuture<Integer> outside = pool.submitStage(CompletableFuture<Integer>::new);

        CompletableFuture<Integer> parent = pool.submit(() ->
                outside.applyToEither(pool.submit(() -> 2), value -> value).join());

        assertThat(resultOf(parent)).isEqualTo(2);
    }

    @Test
    void aWaitForOutsideWorkIsNoReasonToGiveWay() throws Exception {
        Pool pool = pool(2, 2);
        CompletableFuture<Integer> outside = new CompletableFuture<>();
        CompletableFuture<Integer> stage = pool.submit(() -> 1).thenCompose(value -> outside);
        statsOnceIdle(pool);
        CompletableFuture<Integer> waiter = pool.submit(stage::join);
        CompletableFuture<Void> producer = pool.submitTask(() -> {
            for (int child = 0; child < 10; child++) {
                pool.addTask(NOTHING);
            }
        });
        eventually(() -> pool.stats().waitingSubmitters() > 0 || producer.isDone());

        assertThat(pool.awaitIdle(BRIEFLY)).isFalse();
        assertThat(pool.queueDepth()).isEqualTo(2);
        assertThat(pool.stats().gaveWay()).isZero();

        outside.complete(3);
        assertThat(resultOf(waiter)).isEqualTo(3);
        resultOf(producer);
    }
}
