package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResizeTest extends PoolFixture {

    @Test
    void growingStartsQueuedTasksAndLetsWaitingSubmittersIn() throws Exception {
        Pool pool = pool(1, 2);
        Gate gate = occupy(pool);
        pool.addTask(gate::pass);
        pool.addTask(gate::pass);
        Caller<Boolean> first = waitingSubmitter(pool, () -> pool.tryAddTask(gate::pass, FOREVER));
        Caller<Boolean> second = waitingSubmitter(pool, () -> pool.tryAddTask(gate::pass, FOREVER));

        pool.resize(5, 2);

        gate.awaitArrivals(5);
        assertThat(List.of(resultOf(first), resultOf(second))).containsOnly(true);
        assertThat(pool.runningWorkers()).isEqualTo(5);
        assertThat(pool.queueDepth()).isZero();
    }

    @Test
    void growingOnlyTheQueueMakesExactlyThatMuchRoom() throws Exception {
        Pool pool = pool(1, 0);
        occupy(pool);
        Caller<Void> submitter = waitingSubmitter(pool);

        pool.resize(1, 2);

        resultOf(submitter);
        assertThat(List.of(pool.tryAddTask(NOTHING), pool.tryAddTask(NOTHING))).containsExactly(true, false);
    }

    @Test
    void resizingUnderLoadInterruptsAndDropsNothing() throws Exception {
        Pool pool = pool(4, 16);
        AtomicBoolean loading = new AtomicBoolean(true);
        AtomicInteger ran = new AtomicInteger();
        Caller<Void> load = Caller.startTask(() -> together(3, () -> {
            while (loading.get()) {
                pool.addTask(() -> {
                    Thread.sleep(1); // Fails the task if it is interrupted.
                    ran.incrementAndGet();
                });
            }
        }));

        for (int capacity : List.of(4, 40, 2, 40, 2)) {
            pool.resize(capacity, 16);
            int before = ran.get();
            eventually(() -> ran.get() > before + 100 && pool.runningWorkers() <= capacity);
        }
        loading.set(false);
        resultOf(load);

        PoolStats stats = statsOnceIdle(pool);
        assertThat(stats.succeeded()).isEqualTo(stats.accepted()).isEqualTo(ran.get());
    }

    @ParameterizedTest
    @CsvSource({
        "8, -1, 'queueCapacity must be at least 0, but was -1'",
        "0, 9, 'capacity must be at least 1, but was 0'",
        "1, 9, 'capacity must be at least the minWorkers of 2, but was 1'"
    })
    void aBadRequestChangesNothing(int capacity, int queueCapacity, String reason) {
        Pool pool = pool(3, 1, builder -> builder.minWorkers(2));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.resize(capacity, queueCapacity))
                .withMessageContainingAll(reason, pool.name());

        assertThat(List.of(pool.capacity(), pool.queueCapacity())).containsExactly(3, 1);
        fill(pool);
        assertThat(pool.tryAddTask(NOTHING)).isFalse();
        assertThat(pool.runningWorkers()).isEqualTo(3);
    }

    @Test
    void shrinkingRetiresIdleWorkersAtOnce() {
        Pool pool = pool(8, 0, builder -> builder.idleTimeout(FOREVER));
        occupy(pool).open();

        pool.resize(2, 0);

        eventually(() -> pool.runningWorkers() == 2);
        occupy(pool);
        assertThat(pool.tryAddTask(NOTHING)).isFalse();
    }

    @Test
    void aShrunkPoolStartsAndAcceptsNothingUntilItIsWithinItsSize() throws Exception {
        Pool pool = pool(3, 2);
        List<Gate> running = List.of(gate(), gate(), gate());
        running.forEach(gate -> pool.addTask(gate::pass));
        running.forEach(gate -> gate.awaitArrivals(1));
        Gate queued = gate();
        pool.addTask(queued::passUnlessInterrupted);
        pool.addTask(queued::passUnlessInterrupted);

        pool.resize(1, 1);

        for (int ended = 1; ended <= 2; ended++) {
            running.get(ended).open();
            int left = 3 - ended;
            eventually(() -> pool.runningWorkers() == left);
            assertThat(pool.queueDepth()).isEqualTo(2);
            assertThat(pool.tryAddTask(NOTHING)).isFalse();
        }
        running.get(0).open();
        queued.awaitArrivals(1);
        assertThat(pool.tryAddTask(NOTHING)).isFalse();
        queued.open();
        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(5);
    }

    @Test
    void aSpinningWorkerBeyondTheNewCapacityTakesNoTask() throws Exception {
        Pool pool = pool(2, 4);
        Gate first = gate();
        pool.addTask(first::pass);
        first.awaitArrivals(1);

        for (int round = 0; round < 500; round++) {
            AtomicBoolean shrunk = new AtomicBoolean();
            // The second worker spins after this one.
            resultOf(pool.submitTask(NOTHING));
            pool.resize(1, 4);
            shrunk.set(true);
            CompletableFuture<Boolean> startedWhileShrunk = pool.submit(shrunk::get);
            LockSupport.parkNanos(20_000);
            shrunk.set(false);
            pool.resize(2, 4);

            assertThat(resultOf(startedWhileShrunk)).isFalse();
        }
    }

    @Test
    void givingWayKeepsToTheNewCapacity() throws Exception {
        Pool pool = pool(4, 4);
        Gate parents = gate();
        Gate children = gate();
        Overlap overlap = new Overlap();
        List<CompletableFuture<Void>> futures = Stream.generate(() -> pool.submitTask(() -> {
                    parents.pass();
                    pool.submitTask(overlap.around(children::pass)).get();
                }))
                .limit(4)
                .toList();
        parents.awaitArrivals(4);

        pool.resize(1, 8);
        parents.open();

        children.awaitArrivals(1);
        assertThat(pool.awaitIdle(BRIEFLY)).isFalse();
        children.open();
        for (CompletableFuture<Void> future : futures) {
            resultOf(future);
        }
        assertThat(overlap.most()).isEqualTo(1);
    }

    @Test
    void tasksThatWaitForRoomGoOnInAPoolShrunkBelowWhatItHolds() throws Exception {
        Pool pool = pool(3, 3);
        Gate gate = gate();
        CountDownLatch followUps = new CountDownLatch(3);
        for (int task = 0; task < 3; task++) {
            pool.addTask(() -> {
                gate.pass();
                pool.addTask(followUps::countDown);
            });
        }
        gate.awaitArrivals(3);
        fillQueue(pool);

        pool.resize(1, 0);
        gate.open();

        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(9);
        assertThat(followUps.getCount()).isZero();
    }

    @Test
    void aClosingPoolCanBeGrownToFinishSooner() throws Exception {
        Pool pool = pool(1, 1);
        occupy(pool);
        CompletableFuture<Void> queued = pool.submitTask(NOTHING);
        pool.shutdown();

        pool.resize(2, 1);

        resultOf(queued);
    }
}
