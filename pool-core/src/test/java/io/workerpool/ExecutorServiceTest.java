package io.workerpool;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExecutorServiceTest extends PoolFixture {

    @Test
    void eachKindOfSubmitGivesItsResult() throws Exception {
        ExecutorService executor = pool(1, 1);
        AtomicInteger ran = new AtomicInteger();
        Runnable runnable = ran::incrementAndGet;

        assertThat(resultOf(executor.submit(() -> "called"))).isEqualTo("called");
        assertThat(resultOf(executor.submit(runnable, "given"))).isEqualTo("given");
        assertThat(resultOf(executor.submit(runnable))).isNull();
        assertThat(ran).hasValue(2);
    }

    @Test
    void nullArgumentsAreRefusedBeforeAnythingIsAccepted() {
        Pool pool = pool(1, 1);
        List<Callable<Integer>> valid = List.of(() -> 1);
        List<Callable<Integer>> holdingNull = Arrays.asList(() -> 1, null);
        List<Task> calls = List.of(
                () -> pool.execute(null),
                () -> pool.addTask(null),
                () -> pool.tryAddTask(null),
                () -> pool.tryAddTask(NOTHING, null),
                () -> pool.submit((Runnable) null).get(),
                () -> pool.submit((Callable<?>) null).get(),
                () -> pool.submit(null, 1).get(),
                () -> pool.submitTask(null).get(),
                () -> pool.submitStage(null).get(),
                () -> pool.invokeAll(null),
                () -> pool.invokeAll(holdingNull),
                () -> pool.invokeAll(valid, 1, null),
                () -> pool.invokeAny(null),
                () -> pool.invokeAny(holdingNull),
                () -> pool.invokeAny(valid, 1, null),
                () -> pool.addInterceptor(null),
                () -> pool.awaitIdle(null),
                () -> pool.awaitTermination(1, null),
                () -> pool.close(null));

        assertThat(calls).allSatisfy(call -> assertThatNullPointerException().isThrownBy(call::run));
        assertThat(pool.stats().accepted()).isZero();
        assertThat(pool.isShutdown()).isFalse();
    }

    @Test
    void shutdownRunsWhatWasAcceptedAndThenTerminates() throws Exception {
        Pool pool = pool(2, 3);
        Gate gate = fill(pool);
        assertThat(pool.isShutdown()).isFalse();

        pool.shutdown();
        pool.shutdown();

        assertThat(pool.isShutdown()).isTrue();
        assertThat(pool.awaitTermination(BRIEFLY.toNanos(), NANOSECONDS)).isFalse();
        gate.open();
        assertEndsCleanly(pool);
        assertThat(pool.isTerminated()).isTrue();
        assertThat(pool.stats().succeeded()).isEqualTo(5);
        assertThat(pool.runningWorkers()).isZero();
        assertThat(gate.interrupts()).isZero();
    }

    @Test
    void shutdownEndsTheThreadsOfMinWorkersToo() throws Exception {
        Pool pool = pool(1, 0, builder -> builder.minWorkers(1));
        Thread worker = resultOf(pool.submit(Thread::currentThread));

        pool.shutdown();

        eventually(() -> !worker.isAlive());
    }

    @Test
    void awaitTerminationCanBeInterrupted() {
        Pool pool = pool(1, 0);
        Caller<Boolean> waiter = Caller.start(() -> pool.awaitTermination(1, DAYS));

        waiter.interrupt();

        assertThat(failureOf(waiter)).isInstanceOf(InterruptedException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shutdownNowInterruptsAndHandsBackTheQueueInOrder(boolean intercepted) {
        Pool pool = pool(1, 5);
        if (intercepted) {
            pool.addInterceptor(task -> new Overlap().around(task));
        }
        Gate gate = occupy(pool);
        IOException checked = new IOException();
        Runnable runnable = () -> {};
        pool.execute(runnable);
        pool.addTask(throwing(checked)::call);
        pool.submitTask(NOTHING).cancel(false);
        CompletableFuture<Void> future = pool.submitTask(NOTHING);

        List<Runnable> handedBack = pool.shutdownNow();

        assertThat(handedBack).hasSize(3);
        assertThat(handedBack.get(0)).isSameAs(runnable);
        assertThatThrownBy(handedBack.get(1)::run).cause().isSameAs(checked);
        assertThat(handedBack.get(2)).isSameAs(future);
        assertThat(future).isCancelled();
        gate.awaitInterrupts(1);
        assertThat(pool.shutdownNow()).isEmpty();
        assertThat(pool.stats().cancelled()).isEqualTo(4);
    }

    @Test
    void whatShutdownNowHandsBackCanGoToAnotherPool() throws Exception {
        Pool stopped = pool(1, 2);
        occupy(stopped);
        AtomicInteger ran = new AtomicInteger();
        stopped.addTask(ran::incrementAndGet);
        CompletableFuture<Integer> future = stopped.submit(ran::incrementAndGet);
        Pool other = pool(1, 2);

        stopped.shutdownNow().forEach(other::execute);

        assertThat(statsOnceIdle(other).succeeded()).isEqualTo(2);
        assertThat(ran).hasValue(1);
        assertThat(future).isCancelled();
    }

    @Test
    void closeWaitsForEveryTask() throws Exception {
        Pool pool = pool(1, 3);
        Gate gate = fill(pool);
        Caller<Void> closer = Caller.startTask(pool::close);
        eventually(pool::isShutdown);
        assertThat(closer).isNotDone();

        gate.open();

        resultOf(closer);
        assertThat(pool.isTerminated()).isTrue();
        assertThat(pool.stats().succeeded()).isEqualTo(4);
        pool.close();
    }

    @Test
    void interruptedCloseStopsThePoolGoesOnWaitingAndKeepsTheFlag() throws Exception {
        Pool pool = pool(1, 1);
        Gate gate = gate();
        pool.addTask(gate::passIgnoringInterrupts);
        gate.awaitArrivals(1);
        CompletableFuture<Void> queued = pool.submitTask(NOTHING);
        Caller<Boolean> closer = Caller.start(() -> {
            pool.close();
            return Thread.interrupted() && pool.isTerminated();
        });

        closer.interrupt();

        gate.awaitInterrupts(1);
        eventually(queued::isCancelled);
        assertThat(closer).isNotDone();
        gate.open();
        assertThat(resultOf(closer)).isTrue();
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_19)
    void closeOfTheJdkInterfaceIsThePoolsOwn() throws Exception {
        Pool pool = pool(1, 1);

        // The interface's default would wait for the calling task for ever.
        resultOf(pool.submit(() -> ExecutorService.class.getMethod("close").invoke(pool)));

        assertEndsCleanly(pool);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_19)
    void newerFutureMethodsTellTheOutcome() throws Exception {
        Pool pool = pool(1, 5);
        Exception failure = new CancellationException("thrown by the task, which was not cancelled");
        Future<String> succeeded = pool.submit(() -> "result");
        Future<String> failed = pool.submit(throwing(failure));
        occupy(pool);
        Future<Void> waiting = pool.submitTask(NOTHING);
        Future<Void> cancelled = pool.submitTask(NOTHING);
        cancelled.cancel(false);

        assertThat(List.of(succeeded, failed, waiting, cancelled))
                .extracting(future -> call(future, "state").toString())
                .containsExactly("SUCCESS", "FAILED", "RUNNING", "CANCELLED");
        assertThat(call(succeeded, "resultNow")).isEqualTo("result");
        assertThat(call(failed, "exceptionNow")).isSameAs(failure);
        assertThatThrownBy(() -> call(waiting, "resultNow")).hasCauseInstanceOf(IllegalStateException.class);
    }

    private static Object call(Future<?> future, String method) throws ReflectiveOperationException {
        return Future.class.getMethod(method).invoke(future);
    }
}
