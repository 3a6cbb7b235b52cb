package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Users' code that blocks after a timeout makes no timer late. */
class BlockedHandlersTest extends PoolFixture {

    @Test
    void handlersThatWaitForAPoolFullOfRetriesAllFinish() throws Exception {
        Pool retrying = pool(
                2,
                2,
                builder -> builder.retry(Retry.attempts(2).withBackoff(BRIEFLY, BRIEFLY))
                        .onFailure(last -> {}));
        CountDownLatch handled = new CountDownLatch(300);
        Pool expiring = pool(
                1,
                300,
                builder -> builder.onFailure(timeout -> {
                    retrying.withRetry(Retry.attempts(2).withBackoff(Duration.ofMillis(5), Duration.ofMillis(5)))
                            .addTask(throwing(new IOException())::call);
                    handled.countDown();
                }));
        occupy(expiring);

        for (int task = 0; task < 300; task++) {
            expiring.withQueueTimeout(BRIEFLY).addTask(NOTHING);
        }

        handled.await();
        assertThat(statsOnceIdle(retrying).retried()).isEqualTo(300);
    }

    @Test
    void whileEveryHandlerBlocksTasksExpireAndTimeoutsFire() throws Exception {
        Gate handlers = gate();
        AtomicInteger started = new AtomicInteger();
        Pool pool = pool(1, 2_000, builder -> builder.onFailure(timeout -> handlers.passUnlessInterrupted()));
        Gate worker = occupy(pool);
        for (int task = 0; task < 1_200; task++) {
            pool.withQueueTimeout(BRIEFLY).addTask(started::incrementAndGet);
        }

        eventually(() -> pool.stats().timedOut() == 1_200);
        worker.open();

        assertThat(failureOf(pool(1, 0).withRunTimeout(BRIEFLY).submit(gate()::pass)))
                .isInstanceOf(TimeoutException.class);
        Gate overrunning = gate();
        CompletableFuture<Boolean> own = pool.withRunTimeout(BRIEFLY).submit(overrunning::pass);
        overrunning.awaitInterrupts(1);
        assertThat(failureOf(own)).isInstanceOf(TimeoutException.class);
        assertThat(started).hasValue(0);
    }

    @Test
    void aWorkerStartsNoTaskThatIsPastItsQueueTimeout() throws Exception {
        Pool pool = pool(1, 1_000, builder -> builder.onFailure(timeout -> {}));
        AtomicInteger started = new AtomicInteger();

        for (int task = 0; task < 1_000; task++) {
            pool.withQueueTimeout(Duration.ofNanos(1)).addTask(started::incrementAndGet);
        }

        assertThat(statsOnceIdle(pool).timedOut()).isEqualTo(1_000);
        assertThat(started).hasValue(0);
    }

    @Test
    void aHandlerAndAnInterceptorLearnWhichTaskItIs() throws Exception {
        List<Object> seen = new CopyOnWriteArrayList<>();
        Pool pool = pool(1, 1, builder -> builder.onTaskFailure((task, failure) -> seen.add(task)));
        pool.addInterceptor(new TaskInterceptor() {
            @Override
            public Task intercept(Task task) {
                throw new AssertionError("The pool calls the other method");
            }

            @Override
            public Task intercept(Task task, Object submitted) {
                seen.add(submitted);
                return task;
            }
        });
        Runnable failing = () -> {
            throw new IllegalStateException();
        };

        pool.execute(failing);

        statsOnceIdle(pool);
        assertThat(seen).containsExactly(failing, failing);
    }
}
