package io.workerpool;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InvokeTest extends PoolFixture {

    private final IOException failure = new IOException();

    @Test
    void invokeAllReturnsEveryOutcomeInOrderThoughTheTasksDoNotFit() throws Exception {
        List<Future<Integer>> futures = pool(1, 0).invokeAll(List.of(() -> 1, throwing(failure), () -> 3));

        assertThat(futures).hasSize(3).allMatch(Future::isDone);
        assertThat(futures.get(0).get()).isEqualTo(1);
        assertThat(failureOf(futures.get(1))).isSameAs(failure);
        assertThat(futures.get(2).get()).isEqualTo(3);
    }

    @Test
    void noTasksAreFineForInvokeAllButNotForInvokeAny() throws Exception {
        Pool pool = pool(1, 0);

        assertThat(pool.invokeAll(List.of())).isEmpty();
        assertThatIllegalArgumentException().isThrownBy(() -> pool.invokeAny(List.of()));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 10})
    void limitOfInvokeAllCoversWaitsForRoomAndCancelsEverything(int queueCapacity) throws Exception {
        Pool pool = pool(1, queueCapacity);
        long start = System.nanoTime();

        List<Future<Boolean>> futures = pool.invokeAll(endlessTasks(5), 100, MILLISECONDS);

        assertThat(Duration.ofNanos(System.nanoTime() - start))
                .isBetween(Duration.ofMillis(100), Duration.ofSeconds(5));
        assertThat(futures).hasSize(5).allMatch(Future::isCancelled);
        assertThat(statsOnceIdle(pool).succeeded()).isZero();
    }

    @Test
    void invokeAnyReturnsASuccessAndCancelsTheRest() throws Exception {
        Pool pool = pool(3, 0);
        Gate gate = gate();
        Callable<Boolean> winner = () -> {
            gate.awaitArrivals(1);
            return false;
        };

        assertThat(pool.invokeAny(List.of(throwing(failure), gate::pass, winner)))
                .isFalse();
        gate.awaitInterrupts(1);
    }

    @Test
    void invokeAnyMayReturnNull() throws Exception {
        assertThat(pool(1, 0).<String>invokeAny(List.of(() -> null))).isNull();
    }

    @Test
    void invokeAnyFailsWhenEveryTaskDoes() {
        assertThatThrownBy(() -> pool(1, 0).invokeAny(Collections.nCopies(3, throwing(failure))))
                .isInstanceOf(ExecutionException.class)
                .cause()
                .isSameAs(failure);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 10})
    void limitOfInvokeAnyCoversWaitsForRoomAndCancelsEverything(int queueCapacity) throws Exception {
        Pool pool = pool(1, queueCapacity);

        assertThatThrownBy(() -> pool.invokeAny(endlessTasks(5), 100, MILLISECONDS))
                .isInstanceOf(TimeoutException.class);
        assertThat(statsOnceIdle(pool).succeeded()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10})
    void interruptEndsEitherCallAndCancelsItsTasks(int queueCapacity) throws Exception {
        Pool pool = pool(1, queueCapacity);
        List<Task> calls = List.of(() -> pool.invokeAll(endlessTasks(3)), () -> pool.invokeAny(endlessTasks(3)));
        for (Task call : calls) {
            Caller<Boolean> caller = Caller.start(() -> {
                assertThatThrownBy(call::run).isInstanceOf(InterruptedException.class);
                return Thread.interrupted();
            });
            eventually(() -> pool.stats().busyWorkers() == 1);

            caller.interrupt();

            assertThat(resultOf(caller)).as("the flag, beside the exception").isFalse();
            assertThat(statsOnceIdle(pool).succeeded()).isZero();
        }
    }

    @Test
    void refusalOfOneTaskCancelsThoseBeforeIt() throws Exception {
        Pool pool = pool(1, 1, builder -> builder.submitTimeout(Duration.ZERO));

        assertThatThrownBy(() -> pool.invokeAll(endlessTasks(3))).isInstanceOf(PoolFullException.class);
        assertThat(statsOnceIdle(pool).cancelled()).isEqualTo(2);
    }

    @Test
    void closedPoolRefusesBothCalls() {
        Pool pool = pool(1, 1);
        pool.shutdown();

        assertThatThrownBy(() -> pool.invokeAll(endlessTasks(1))).isInstanceOf(PoolClosedException.class);
        assertThatThrownBy(() -> pool.invokeAny(endlessTasks(1))).isInstanceOf(PoolClosedException.class);
    }

    @Test
    void shutdownNowSettlesBothCalls() throws Exception {
        Pool pool = pool(1, 10);
        occupy(pool);
        Caller<List<Future<Boolean>>> all = Caller.start(() -> pool.invokeAll(endlessTasks(2)));
        Caller<Boolean> any = Caller.start(() -> pool.invokeAny(endlessTasks(2)));
        eventually(() -> pool.queueDepth() == 4 && all.isParked() && any.isParked());

        assertThat(pool.shutdownNow()).hasSize(4).allMatch(task -> ((Future<?>) task).isCancelled());

        assertThat(resultOf(all)).hasSize(2).allMatch(Future::isCancelled);
        assertThat(failureOf(any))
                .isInstanceOf(ExecutionException.class)
                .hasCauseInstanceOf(CancellationException.class);
    }

    private List<Callable<Boolean>> endlessTasks(int count) {
        return Collections.nCopies(count, gate()::pass);
    }
}
