package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class GroupTest extends PoolFixture {

    private final IOException failure = new IOException();
    private final AtomicInteger runs = new AtomicInteger();

    @Test
    void resultsComeInTheOrderAddedIncludingThoseAddedMeanwhile() throws Exception {
        Gate gate = gate();
        try (TaskGroup<String> group = pool(2, 10).group()) {
            assertThat(group.join()).isEmpty();
            group.add(() -> {
                gate.pass();
                group.add(() -> "added by a task");
                return "slow";
            });
            group.add(() -> {
                gate.open();
                return null;
            });
            assertThat(group.join()).containsExactly("slow", null, "added by a task");
        }
    }

    @Test
    void addWaitsForRoom() throws Exception {
        Pool pool = pool(1, 1);
        Gate gate = fill(pool);
        try (TaskGroup<Integer> group = pool.group()) {
            Caller<?> adder = waitingAdder(pool, group);
            gate.open();
            resultOf(adder);
            assertThat(group.join()).containsExactly(1);
        }
    }

    @Test
    void aRefusalLeavesTheGroupAsItWas() throws Exception {
        Gate gate = gate();
        try (TaskGroup<Boolean> group =
                pool(1, 0, builder -> builder.submitTimeout(Duration.ZERO)).group()) {
            group.add(gate::pass);
            assertThatThrownBy(() -> group.add(() -> false)).isInstanceOf(PoolFullException.class);
            gate.open();
            assertThat(group.join()).containsExactly(true);
        }
    }

    @Test
    void theFirstFailureEndsTheRestAndIsWhatJoinThrows() throws Exception {
        Pool pool = pool(2, 1);
        Gate never = gate();
        Gate failing = gate();
        try (TaskGroup<Integer> group = pool.group()) {
            group.add(() -> never.pass() ? 1 : 0);
            group.add(() -> {
                failing.pass();
                throw failure;
            });
            group.add(runs::incrementAndGet);
            never.awaitArrivals(1);
            Caller<?> adder = waitingAdder(pool, group);
            failing.open();
            never.awaitInterrupts(1);
            resultOf(adder);
            group.add(runs::incrementAndGet);
            assertThatThrownBy(group::join)
                    .isInstanceOf(ExecutionException.class)
                    .cause()
                    .isSameAs(failure);
        }
        statsOnceIdle(pool);
        assertThat(runs).hasValue(0);
        assertThat(Logs.about(pool)).isEmpty();
    }

    @Test
    void theSuccessorOfAFailedKeyedTaskNeverStarts() throws Exception {
        Pool pool = pool(2, 10);
        for (int round = 0; round < 1000; round++) {
            try (TaskGroup<Integer> group = pool.withKey("key").group()) {
                CountDownLatch added = new CountDownLatch(1);
                group.add(() -> {
                    added.await();
                    throw failure;
                });
                group.add(runs::incrementAndGet);
                added.countDown();
                assertThatThrownBy(group::join).cause().isSameAs(failure);
            }
        }
        assertThat(runs).hasValue(0);
    }

    @Test
    void closeWaitsUntilNoTaskRuns() throws Exception {
        Gate gate = gate();
        TaskGroup<Integer> group = pool(1, 1).group();
        group.add(() -> {
            gate.passIgnoringInterrupts();
            return runs.addAndGet(10);
        });
        group.add(runs::incrementAndGet);
        gate.awaitArrivals(1);
        Caller<Integer> closing = Caller.start(() -> {
            group.close();
            return runs.get();
        });
        gate.awaitInterrupts(1);
        eventually(() -> closing.isParked() || closing.isDone());
        gate.open();
        assertThat(resultOf(closing)).isEqualTo(10);
        assertThatIllegalStateException().isThrownBy(() -> group.add(() -> 1));
    }

    @Test
    void closeStopsATaskThatWasAddedAfterAJoin() throws Exception {
        Gate gate = gate();
        TaskGroup<Integer> group = pool(1, 1).group();
        group.add(() -> 1);
        assertThat(group.join()).containsExactly(1);
        group.add(() -> {
            try {
                gate.pass();
                return 2;
            } finally {
                runs.incrementAndGet();
            }
        });
        gate.awaitArrivals(1);

        group.close();

        assertThat(runs).hasValue(1);
        assertThatThrownBy(group::join).hasCauseInstanceOf(CancellationException.class);
    }

    @Test
    void aTaskMayCloseItsOwnGroup() throws Exception {
        Pool pool = pool(1, 1);
        TaskGroup<Integer> group = pool.group();
        group.add(() -> {
            group.close();
            return runs.incrementAndGet();
        });
        statsOnceIdle(pool);
        assertThat(runs).hasValue(1);
    }

    @Test
    void aTimeoutOrAStopFailsTheGroup() {
        Pool pool = pool(1, 1);
        try (TaskGroup<Boolean> group = pool.withRunTimeout(BRIEFLY).group()) {
            group.add(gate()::pass);
            assertThatThrownBy(group::join).hasCauseInstanceOf(TimeoutException.class);
        }
        occupy(pool);
        try (TaskGroup<Boolean> group = pool.group()) {
            group.add(() -> true);
            pool.shutdownNow();
            assertThatThrownBy(group::join).hasCauseInstanceOf(CancellationException.class);
        }
    }

    @Test
    void aFailureThatIsRetriedDoesNotFailTheGroup() throws Exception {
        try (TaskGroup<Integer> group = pool(1, 1)
                .withRetry(Retry.attempts(2).withBackoff(BRIEFLY, BRIEFLY))
                .group()) {
            group.add(() -> {
                if (runs.incrementAndGet() == 1) {
                    throw failure;
                }
                return runs.get();
            });
            assertThat(group.join()).containsExactly(2);
        }
    }

    private Caller<?> waitingAdder(Pool pool, TaskGroup<Integer> group) {
        return waitingSubmitter(pool, () -> {
            group.add(runs::incrementAndGet);
            return null;
        });
    }
}
