package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadFailureTest extends PoolFixture {

    private final AtomicInteger failuresLeft = new AtomicInteger();

    private Pool failingPool(int capacity, boolean returnsNull) {
        ThreadFactory factory = body -> {
            if (failuresLeft.getAndUpdate(left -> Math.max(0, left - 1)) == 0) {
                return new Thread(body);
            }
            return returnsNull
                    ? null
                    : new Thread(body) {
                        @Override
                        public synchronized void start() {
                            throw new OutOfMemoryError("unable to create native thread");
                        }
                    };
        };
        return pool(capacity, 10, builder -> builder.threadFactory(factory));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachTaskIsRefusedOrRunAndNoCapacityIsLost(boolean returnsNull) throws Exception {
        Pool pool = failingPool(2, returnsNull);
        failuresLeft.set(2);
        Queue<Integer> ended = new ConcurrentLinkedQueue<>();
        AtomicInteger numbers = new AtomicInteger();

        together(6, () -> {
            int number = numbers.incrementAndGet();
            try {
                pool.addTask(() -> ended.add(number));
            } catch (RejectedExecutionException refused) {
                ended.add(number);
            }
        });

        statsOnceIdle(pool);
        assertThat(ended).containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6);
        fill(pool);
        assertThat(pool.tryAddTask(NOTHING)).isFalse();
    }

    @Test
    void poolWithNoThreadRefusesWithTheCause() {
        Pool pool = failingPool(1, false);
        failuresLeft.set(Integer.MAX_VALUE);

        assertThat(pool.startWorker()).isFalse();
        assertThat(pool.runningWorkers()).isZero();
        // The pool's own retry can be holding the only place, and then the task is accepted and left to wait.
        eventually(() -> catchThrowable(() -> pool.addTask(NOTHING)) instanceof RejectedExecutionException refusal
                && refusal.getCause() instanceof OutOfMemoryError);
        assertThat(Logs.onlyMessageAbout(pool)).contains("cannot start a thread");
    }

    @Test
    void aThreadThatHasAlreadyRunRefusesTheTaskWithTheCause() throws Exception {
        Thread used = new Thread(() -> {});
        used.start();
        used.join();
        Pool pool = pool(1, 1, builder -> builder.threadFactory(body -> used));

        assertThat(catchThrowable(() -> pool.submitTask(NOTHING)))
                .isInstanceOf(RejectedExecutionException.class)
                .rootCause()
                .hasMessageContaining("already been started");
    }

    @Test
    void aFactoryMayStartItsThreadsItself() throws Exception {
        Pool pool = pool(
                1,
                1,
                builder -> builder.threadFactory(body -> {
                    Thread thread = new Thread(body);
                    thread.start();
                    return thread;
                }));

        assertThat(resultOf(pool.submit(() -> 1))).isOne();
    }

    @Test
    void queuedTaskGetsItsWorkerOnceThreadsStartAgain() throws Exception {
        Pool pool = failingPool(2, false);
        Gate gate = gate();
        pool.addTask(gate::pass);
        gate.awaitArrivals(1);
        failuresLeft.set(2);

        resultOf(pool.submitTask(NOTHING));

        assertThat(failuresLeft).hasValue(0);
    }

    @Test
    void spareThatCannotStartIsTriedAgain() throws Exception {
        Pool pool = failingPool(1, false);

        CompletableFuture<String> parent = pool.submit(() -> {
            failuresLeft.set(2);
            return pool.submit(() -> "child").join();
        });

        assertThat(resultOf(parent)).isEqualTo("child");
        assertThat(failuresLeft).hasValue(0);
    }
}
