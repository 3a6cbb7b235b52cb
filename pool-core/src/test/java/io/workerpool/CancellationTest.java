package io.workerpool;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("FutureReturnValueIgnored")
class CancellationTest extends PoolFixture {

    private final AtomicInteger ran = new AtomicInteger();

    @Test
    void cancellingQueuedTasksLetsAWaitingSubmitterIn() throws Exception {
        Pool pool = pool(1, 2);
        Gate gate = occupy(pool);
        Future<?> first = pool.submit(ran::incrementAndGet);
        Future<?> second = pool.submit(ran::incrementAndGet);
        Caller<Void> submitter = waitingSubmitter(pool);

        assertThat(first.cancel(false)).isTrue();
        assertThat(second.cancel(true)).isTrue();

        resultOf(submitter);
        assertThat(pool.queueDepth()).isOne();
        gate.open();
        assertThat(statsOnceIdle(pool).cancelled()).isEqualTo(2);
        assertThat(ran).hasValue(0);
        assertThat(gate.interrupts()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void runningTaskIsInterruptedOnlyIfAskedAndKeepsItsRoomUntilItReturns(boolean interrupt) throws Exception {
        Pool pool = pool(1, 0);
        Gate gate = gate();
        AtomicBoolean flagged = new AtomicBoolean();
        CompletableFuture<Void> future = pool.submitTask(() -> {
            gate.passIgnoringInterrupts();
            flagged.set(Thread.interrupted());
        });
        gate.awaitArrivals(1);

        assertThat(future.cancel(interrupt)).isTrue();

        assertThatThrownBy(future::get).isInstanceOf(CancellationException.class);
        assertThat(pool.tryAddTask(NOTHING)).isFalse();
        gate.open();
        assertThat(statsOnceIdle(pool).cancelled()).isOne();
        assertThat(flagged.get() || gate.interrupts() == 1).isEqualTo(interrupt);
    }

    @Test
    void interruptThatIsSlowToArriveDoesNotReachTheNextTask() throws Exception {
        Gate first = gate();
        Gate next = gate();
        Pool pool = pool(
                1,
                1,
                builder -> builder.threadFactory(body -> new Thread(body) {
                    @Override
                    public void interrupt() {
                        // Lets the cancelled task end, and gives the next one time to start if the pool allows it.
                        first.open();
                        LockSupport.parkNanos(BRIEFLY.toNanos());
                        super.interrupt();
                    }
                }));
        CompletableFuture<Boolean> cancelled = pool.submit(first::pass);
        CompletableFuture<Boolean> undisturbed = pool.submit(() -> next.pass() && !Thread.interrupted());
        first.awaitArrivals(1);

        cancelled.cancel(true);
        next.open();

        assertThat(resultOf(undisturbed)).isTrue();
    }

    @Test
    void exceptionThatACancelProvokesIsNoFailure() throws Exception {
        Pool pool = pool(1, 0);
        Gate gate = gate();
        CompletableFuture<Boolean> future = pool.submit(gate::pass);
        gate.awaitArrivals(1);

        future.cancel(true);

        assertThat(statsOnceIdle(pool).failed()).isZero();
        assertThat(Logs.about(pool)).isEmpty();
    }

    @Test
    void finishedTaskCannotBeCancelled() throws Exception {
        CompletableFuture<String> future = pool(1, 0).submit(() -> "result");
        resultOf(future);

        assertThat(future.cancel(true)).isFalse();
        assertThat(future).isCompletedWithValue("result");
    }

    @Test
    void taskMayCancelItself() throws Exception {
        Pool pool = pool(1, 0);
        CompletableFuture<Future<?>> own = new CompletableFuture<>();
        CompletableFuture<Boolean> future = pool.submit(() -> own.get().cancel(true));

        own.complete(future);

        assertThat(resultOf(pool.submit(Thread::interrupted))).isFalse();
        assertThat(future).isCancelled();
    }

    @Test
    void completingAFutureFromOutsideWithdrawsItsTask() throws Exception {
        Pool pool = pool(1, 2);
        Gate gate = occupy(pool);
        CompletableFuture<Integer> timed = pool.submit(ran::incrementAndGet).orTimeout(1, MILLISECONDS);

        assertThat(pool.submit(ran::incrementAndGet).complete(-1)).isTrue();
        assertThat(failureOf(timed)).isInstanceOf(TimeoutException.class);

        assertThat(pool.queueDepth()).isZero();
        gate.open();
        assertThat(statsOnceIdle(pool).cancelled()).isEqualTo(2);
        assertThat(ran).hasValue(0);
    }

    @Test
    void cancellationReachesDerivedStages() {
        Pool pool = pool(1, 1);
        occupy(pool);
        CompletableFuture<Integer> future = pool.submit(() -> 1);
        CompletableFuture<String> derived = future.thenApply(String::valueOf);

        future.cancel(false);

        assertThat(failureOf(derived)).isInstanceOf(CancellationException.class);
    }

    @Test
    void survivorsAmongManyCancelledTasksRunInOrder() throws Exception {
        Pool pool = pool(1, 20_000);
        Gate gate = occupy(pool);
        Queue<Integer> order = new ConcurrentLinkedQueue<>();
        List<Integer> survivors = new ArrayList<>();
        for (int task = 0; task < 20_000; task++) {
            int number = task;
            Future<?> future = pool.submit(() -> order.add(number));
            if (number % 700 == 0) {
                survivors.add(number);
            } else {
                future.cancel(false);
            }
        }
        gate.open();

        statsOnceIdle(pool);
        assertThat(order).containsExactlyElementsOf(survivors);
    }

    @Test
    void terminatedPoolHasNoFutureThatIsStillBeingCancelled() throws Exception {
        for (int round = 0; round < 1_000; round++) {
            Pool pool = pool(1, 0);
            CountDownLatch started = new CountDownLatch(1);
            Gate gate = gate();
            CompletableFuture<Boolean> future = pool.submit(() -> {
                started.countDown();
                return gate.pass();
            });
            pool.shutdown();
            started.await();

            Caller.start(() -> future.cancel(true));

            assertThat(pool.awaitTermination(PATIENCE.toNanos(), NANOSECONDS)).isTrue();
            assertThat(future.isDone()).isTrue();
        }
    }

    @Test
    void aCallbackThatAStopRunsMayWaitForTheOtherTasksAndForThePool() throws Exception {
        Pool pool = pool(1, 2);
        occupy(pool);
        CompletableFuture<Integer> first = pool.submit(() -> 1);
        CompletableFuture<Integer> second = pool.submit(() -> 2);
        CompletableFuture<Integer> callback = first.exceptionally(cancelled -> {
            pool.close();
            return second.join();
        });

        assertThat(resultOf(Caller.start(pool::shutdownNow))).hasSize(2);

        assertThat(failureOf(callback)).isInstanceOf(CancellationException.class);
    }
}
