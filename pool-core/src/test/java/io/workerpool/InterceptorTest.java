package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings("FutureReturnValueIgnored")
class InterceptorTest extends PoolFixture {

    private final Pool pool = pool(1, 1);
    private final RuntimeException failure = new IllegalStateException();

    @ParameterizedTest
    @MethodSource("io.workerpool.RefusalTest#waitingSubmissions")
    void capturesOnTheSubmitterAndRunsOnTheWorker(Consumer<Pool> submission) throws Exception {
        Queue<String> threads = new ConcurrentLinkedQueue<>();
        pool.addInterceptor(task -> {
            threads.add(Thread.currentThread().getName());
            return () -> threads.add(Thread.currentThread().getName());
        });

        submission.accept(pool);

        statsOnceIdle(pool);
        assertThat(threads).containsExactly(Thread.currentThread().getName(), pool.name() + "-1");
    }

    @Test
    void firstOneAddedRunsOutermost() throws Exception {
        StringBuilder trace = new StringBuilder();
        for (String name : List.of("a", "b")) {
            pool.addInterceptor(task -> () -> {
                trace.append(name);
                task.run();
                trace.append(name);
            });
        }

        pool.invokeAll(List.of(() -> trace.append("1")));
        pool.invokeAny(List.of(() -> trace.append("2")));
        pool.tryAddTask(() -> trace.append("3"));

        statsOnceIdle(pool);
        assertThat(trace).hasToString("ab1baab2baab3ba");
    }

    @Test
    void failureOnTheSubmitterReachesItAndTakesNoRoom() {
        pool.addInterceptor(task -> {
            throw failure;
        });

        assertThatThrownBy(() -> pool.addTask(NOTHING)).isSameAs(failure);
        assertThatThrownBy(() -> pool.submitTask(NOTHING)).isSameAs(failure);
        assertThat(pool.stats().accepted()).isZero();
    }

    @Test
    void nullFromAnInterceptorIsRefused() {
        pool.addInterceptor(task -> null);

        assertThatNullPointerException().isThrownBy(() -> pool.addTask(NOTHING)).withMessageContaining("interceptor");
    }

    @Test
    void failureOnTheWorkerFailsThatTaskOnly() throws Exception {
        AtomicBoolean first = new AtomicBoolean(true);
        pool.addInterceptor(task -> first.getAndSet(false) ? throwing(failure)::call : task);

        assertThat(failureOf(pool.submit(() -> 1))).isSameAs(failure);
        assertThat(resultOf(pool.submit(() -> 2))).isEqualTo(2);
    }

    @Test
    void threadThatMustNotWaitIsRefusedAtOnce() {
        pool.addInterceptor(task -> task);
        pool.addInterceptor(new TaskInterceptor() {
            @Override
            public Task intercept(Task task) {
                return task;
            }

            @Override
            public boolean mayWait() {
                return false;
            }
        });
        fill(pool);

        assertThatThrownBy(() -> pool.addTask(NOTHING))
                .isInstanceOf(PoolFullException.class)
                .hasMessageContaining(
                        "thread '%s' must not block", Thread.currentThread().getName());
        assertThat(pool.tryAddTask(NOTHING, FOREVER)).isFalse();
    }
}
