package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeldBackDeadlockTest extends PoolFixture {

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aWaitForALaterTaskOfTheSameKeyFailsSayingWhy(int capacity) throws Exception {
        Pool pool = pool(capacity, 10);
        Submitter keyed = pool.withKey("key");
        assertThat(failureOf(keyed.submit(() -> keyed.submit(() -> 1).get())))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("key", pool.name());
        assertThat(failureOf(keyed.submit(
                        () -> keyed.submit(() -> 1).thenApply(one -> 2).join())))
                .isInstanceOf(IllegalStateException.class);
        assertThat(failureOf(keyed.submit(
                        () -> pool.submit(() -> keyed.submit(() -> 1).get()).get())))
                .hasRootCauseInstanceOf(IllegalStateException.class);
        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aWaitForTheSameKeyWithinItsLimitEnds(int capacity) throws Exception {
        Submitter keyed = pool(capacity, 10).withKey("key", 2);
        assertThat(resultOf(keyed.submit(() -> {
                    CompletableFuture<Integer> first = keyed.submit(() -> 1);
                    return keyed.submit(() -> 2).get() + first.get();
                })))
                .isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aKeyedTaskMayFillThePoolWithItsOwnKey(int capacity) throws Exception {
        Pool pool = pool(capacity, 1);
        Queue<Integer> order = new ConcurrentLinkedQueue<>();
        resultOf(pool.withKey("key").submitTask(() -> {
            IntStream.rangeClosed(1, 10).forEach(child -> pool.withKey("key").addTask(() -> order.add(child)));
            order.add(0);
        }));
        assertThat(statsOnceIdle(pool).gaveWay()).isEqualTo(9);
        assertThat(order)
                .hasSize(11)
                .isSubsetOf(IntStream.rangeClosed(0, 10).boxed().toList());
        assertThat(List.copyOf(order)).isSorted();
    }

    @Test
    void aWaitForATaskBehindQueuedKeyHoldersRunsThemFirst() throws Exception {
        Pool pool = pool(1, 10);
        Queue<Integer> order = new ConcurrentLinkedQueue<>();
        resultOf(pool.submit(() -> {
            pool.withKey("key").addTask(() -> order.add(1));
            pool.withKey("key").withPriority(Priority.LOW).execute(() -> order.add(2));
            return pool.withKey("key").submit(() -> order.add(3)).get();
        }));
        assertThat(order).containsExactly(1, 2, 3);
    }

    @Test
    void aWaitForATaskThatIsRetriedEnds() throws Exception {
        Pool pool = pool(1, 10);
        Submitter retrying = pool.withRetry(Retry.attempts(3).withBackoff(BRIEFLY, BRIEFLY));
        assertThat(failureOf(pool.submit(
                        () -> retrying.submit(throwing(new IOException())).get())))
                .hasCauseInstanceOf(IOException.class);
        assertThat(pool.stats().retried()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKeyedTaskMayCloseItsPoolAndItsSuccessorStillRuns(boolean withGrace) throws Exception {
        Pool pool = pool(1, 10);
        Gate gate = gate();
        CompletableFuture<?> closer = pool.withKey("key").submitTask(() -> {
            gate.pass();
            if (withGrace) {
                pool.close(FOREVER);
            } else {
                pool.close();
            }
        });
        CompletableFuture<?> successor = pool.withKey("key").submitTask(NOTHING);
        CompletableFuture<?> other = pool.withKey("other").submitTask(NOTHING);
        gate.open();
        resultOf(CompletableFuture.allOf(closer, successor, other));
        assertEndsCleanly(pool);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void groupsAndMapsWorkInsideTheTasksOfAFullPool(int queueCapacity) throws Exception {
        Pool pool = pool(2, queueCapacity);
        List<Integer> numbers = IntStream.range(0, 20).boxed().toList();
        CompletableFuture<List<Integer>> grouped = pool.submit(() -> {
            try (TaskGroup<Integer> group = pool.group()) {
                numbers.forEach(number -> group.add(() -> number));
                return group.join();
            }
        });
        CompletableFuture<List<Integer>> mapped =
                pool.submit(() -> pool.map(numbers.stream(), number -> number).toList());
        assertThat(resultOf(grouped)).isEqualTo(numbers);
        assertThat(resultOf(mapped)).isEqualTo(numbers);
    }

    @Test
    void aGroupBehindAnotherTasksKeyStaysNearTheBound() throws Exception {
        Pool pool = pool(1, 4);
        int deepest = resultOf(pool.submit(() -> {
            pool.withKey("key").addTask(NOTHING);
            int depth = 0;
            try (TaskGroup<Integer> group = pool.withKey("key").group()) {
                for (int task = 0; task < 40; task++) {
                    group.add(() -> 1);
                    depth = Math.max(depth, pool.queueDepth());
                }
                assertThat(group.join()).hasSize(40);
            }
            return depth;
        }));
        assertThat(deepest).isLessThanOrEqualTo(5);
    }
}
