package io.workerpool;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GracefulCloseTest extends PoolFixture {

    @Test
    void idlePoolClosesWithNoGraceAndNoWarning() {
        Pool pool = pool(2, 2, builder -> builder.minWorkers(2));

        assertThat(pool.close(Duration.ZERO)).isTrue();

        assertThat(pool.isShutdown()).isTrue();
        assertThat(pool.close(FOREVER)).isTrue();
        assertThat(pool.isTerminated()).isTrue();
        assertThat(Logs.about(pool)).isEmpty();
    }

    @Test
    void acceptsFollowUpsButNoOutsiders() throws Exception {
        Pool pool = pool(1, 1);
        Gate gate = occupy(pool);
        pool.addTask(() -> pool.submitTask(NOTHING).get());
        Caller<Void> waiting = waitingSubmitter(pool);

        Caller<Boolean> closer = Caller.start(() -> pool.close(FOREVER));

        assertThat(failureOf(waiting)).isInstanceOf(PoolClosedException.class);
        assertThatThrownBy(() -> pool.addTask(NOTHING)).isInstanceOf(PoolClosedException.class);
        gate.open();
        assertThat(resultOf(closer)).isTrue();
        assertThat(pool.isTerminated()).isTrue();
        assertThat(pool.stats().succeeded()).isEqualTo(3);
    }

    @Test
    void afterTheGraceItInterruptsCancelsAndSaysSo() {
        Pool pool = pool(1, 5);
        Gate gate = occupy(pool);
        Future<Void> queued = pool.submitTask(NOTHING);
        FutureTask<Integer> someonesOwn = new FutureTask<>(() -> 1);
        pool.execute(someonesOwn);

        assertThat(pool.close(BRIEFLY)).isFalse();

        gate.awaitInterrupts(1);
        assertThat(queued).isCancelled();
        assertThat(someonesOwn).isCancelled();
        assertThat(Logs.onlyMessageAbout(pool)).contains("interrupted 1 running and cancelled 2 waiting tasks");
    }

    @Test
    void interruptedTaskGetsTimeToCleanUp() {
        Pool pool = pool(1, 0);
        Gate gate = gate();
        CompletableFuture<String> future = pool.submit(() -> {
            gate.passUnlessInterrupted();
            MILLISECONDS.sleep(20);
            return "cleaned up";
        });
        gate.awaitArrivals(1);
        long start = System.nanoTime();

        assertThat(pool.close(Duration.ZERO)).isFalse();

        // On a host too loaded for the task to make it, the close must at least have waited its full second.
        assertThat(future)
                .satisfiesAnyOf(
                        task -> assertThat(task).isCompletedWithValue("cleaned up"),
                        task -> assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(SECONDS.toNanos(1)));
    }

    @Test
    void taskThatIgnoresItsInterruptHasItsFutureCancelledAndIsNamed() {
        Pool pool = pool(1, 0);
        Gate gate = gate();
        CompletableFuture<Void> future = pool.submitTask(gate::passIgnoringInterrupts);
        gate.awaitArrivals(1);

        assertThat(pool.close(Duration.ZERO)).isFalse();

        assertThat(future).isCancelled();
        assertThat(pool.isTerminated()).isFalse();
        assertThat(Logs.onlyMessageAbout(pool)).contains("Still running: 1", pool.name() + "-1 is ");
    }

    @Test
    void interruptEndsTheGraceEarlyAndIsKept() {
        Pool pool = pool(1, 0);
        Gate gate = occupy(pool);
        Thread.currentThread().interrupt();

        assertThat(pool.close(FOREVER)).isFalse();

        assertThat(Thread.interrupted()).isTrue();
        gate.awaitInterrupts(1);
    }

    @Test
    void poolsClosedTogetherTakeEachOthersFollowUps() throws Exception {
        Pool busy = pool(1, 10);
        Pool idle = pool(1, 0);
        Gate gate = occupy(busy);
        for (int task = 0; task < 10; task++) {
            busy.addTask(() -> {
                busy.addTask(NOTHING);
                idle.addTask(() -> busy.addTask(NOTHING));
            });
        }
        Caller<Boolean> closer = Caller.start(() -> Pool.closeTogether(Map.of(busy, FOREVER, idle, FOREVER)));
        eventually(() -> busy.isShutdown() && idle.isShutdown());

        gate.open();

        assertThat(resultOf(closer)).isTrue();
        assertThat(busy.stats().succeeded()).isEqualTo(31);
        assertThat(idle.stats().succeeded()).isEqualTo(10);
    }

    @Test
    void eachPoolClosedTogetherHasItsOwnGrace() throws Exception {
        Pool patient = pool(1, 0);
        Gate slow = occupy(patient);
        Map<Pool, Duration> graces = new LinkedHashMap<>(Map.of(patient, FOREVER));
        List<Pool> hasty = Stream.generate(() -> pool(1, 0)).limit(5).toList();
        List<Gate> endless = hasty.stream().map(this::occupy).toList();
        hasty.forEach(pool -> graces.put(pool, BRIEFLY));

        Caller<Boolean> closer = Caller.start(() -> Pool.closeTogether(graces));

        endless.forEach(gate -> gate.awaitInterrupts(1));
        slow.open();
        assertThat(resultOf(closer)).isFalse();
        assertThat(slow.interrupts()).isZero();
        assertThat(Logs.about(patient)).isEmpty();
        assertThat(hasty)
                .allSatisfy(pool -> assertThat(Logs.onlyMessageAbout(pool)).contains("was cut off"));
    }

    @Test
    void graceThatEndsWhileAnotherPoolIsBusyCutsNothingOffAnIdleOne() throws Exception {
        Pool idle = pool(1, 0);
        Pool busy = pool(1, 0);
        Gate gate = occupy(busy);
        Caller<Boolean> closer = Caller.start(() -> Pool.closeTogether(Map.of(idle, Duration.ZERO, busy, FOREVER)));

        assertEndsCleanly(idle);
        gate.open();

        assertThat(resultOf(closer)).isTrue();
    }

    static Stream<Named<Consumer<Pool>>> closes() {
        return Stream.of(
                Named.of("close()", Pool::close),
                Named.of("close(grace)", pool -> assertThat(pool.close(FOREVER)).isTrue()));
    }

    @ParameterizedTest
    @MethodSource("closes")
    void taskClosesItsOwnPoolOnceTheOthersHaveRun(Consumer<Pool> close) throws Exception {
        Pool pool = pool(1, 3);

        CompletableFuture<Long> endedBefore = pool.submit(() -> {
            fillQueue(pool);
            close.accept(pool);
            return pool.stats().succeeded();
        });

        assertThat(resultOf(endedBefore)).isEqualTo(3);
        assertEndsCleanly(pool);
    }

    @ParameterizedTest
    @MethodSource("closes")
    void everyTaskClosesThePoolAtOnce(Consumer<Pool> close) throws Exception {
        Pool pool = pool(2, 3);
        Gate gate = gate();
        for (int task = 0; task < 5; task++) {
            pool.addTask(() -> {
                gate.pass();
                close.accept(pool);
            });
        }

        gate.open();

        assertEndsCleanly(pool);
        assertThat(pool.stats().succeeded()).isEqualTo(5);
    }

    @ParameterizedTest
    @MethodSource("closes")
    void childClosesThePoolWhileItsParentWaitsForIt(Consumer<Pool> close) throws Exception {
        Pool pool = pool(1, 1);

        resultOf(pool.submit(() -> pool.submitTask(() -> close.accept(pool)).join()));

        assertEndsCleanly(pool);
    }

    @ParameterizedTest
    @MethodSource("closes")
    void callbackClosesThePoolWhileATaskWaitsForIt(Consumer<Pool> close) throws Exception {
        Pool pool = pool(1, 1);

        resultOf(pool.submit(
                () -> pool.submitTask(NOTHING).thenRun(() -> close.accept(pool)).join()));

        assertEndsCleanly(pool);
    }

    @ParameterizedTest
    @MethodSource("closes")
    void tasksCloseEachOthersPools(Consumer<Pool> close) throws Exception {
        List<Pool> pools = List.of(pool(1, 1), pool(1, 1));
        Gate gate = gate();
        for (int index = 0; index < 2; index++) {
            Pool other = pools.get(1 - index);
            pools.get(index).addTask(() -> {
                gate.pass();
                close.accept(other);
            });
        }
        pools.forEach(PoolFixture::fillQueue);

        gate.open();

        eventually(() -> pools.stream().allMatch(pool -> pool.stats().succeeded() == 2));
    }

    @Test
    void taskThatCutsItsOwnPoolOffIsSpared() throws Exception {
        Pool pool = pool(2, 0);
        Gate other = gate();
        pool.addTask(other::passUnlessInterrupted);
        other.awaitArrivals(1);

        CompletableFuture<Boolean> finishedOrInterrupted =
                pool.submit(() -> pool.close(Duration.ZERO) || Thread.interrupted());

        assertThat(resultOf(finishedOrInterrupted)).isFalse();
        other.awaitInterrupts(1);
    }

    @Test
    void closeReturnsBesideATrackedTaskThatHasSucceededButWaitsForItsSpare() throws Exception {
        Pool pool = pool(1, 1);
        Gate stubborn = gate();
        pool.withRunTimeout(FOREVER).addTask(() -> {
            CompletableFuture<?> nested = pool.submitTask(stubborn::passIgnoringInterrupts);
            while (stubborn.arrivals() == 0) {
                assertThatThrownBy(() -> nested.get(BRIEFLY.toNanos(), NANOSECONDS))
                        .isInstanceOf(TimeoutException.class);
            }
        });
        eventually(() -> pool.stats().succeeded() == 1);

        assertThat(Caller.start(() -> pool.close(Duration.ZERO)).get()).isFalse();
    }
}
