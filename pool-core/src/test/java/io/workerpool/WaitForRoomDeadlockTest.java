package io.workerpool;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks that submit to their own pool, or around a ring of pools. */
class WaitForRoomDeadlockTest extends PoolFixture {

    @Test
    void taskAddsChildrenBeyondTheBoundAndTheyRunOneAtATime() throws Exception {
        Pool pool = pool(1, 1);
        Overlap overlap = new Overlap();

        pool.addTask(overlap.around(() -> {
            for (int child = 0; child < 5; child++) {
                pool.addTask(overlap.around(NOTHING));
            }
        }));

        PoolStats stats = statsOnceIdle(pool);
        assertThat(stats.succeeded()).isEqualTo(6);
        assertThat(stats.gaveWay()).isEqualTo(4);
        assertThat(overlap.most()).isOne();
        fill(pool);
        assertThat(pool.tryAddTask(NOTHING))
                .as("room beyond the bound, afterwards")
                .isFalse();
    }

    @Test
    void queueStaysWithinItsBoundWhileAnotherWorkerCanMove() throws Exception {
        Pool pool = pool(2, 4);

        CompletableFuture<Integer> deepest = pool.submit(() -> {
            int depth = 0;
            for (int child = 0; child < 1_000_000; child++) {
                pool.addTask(NOTHING);
                depth = Math.max(depth, child % 100 == 0 ? pool.queueDepth() : 0);
            }
            return depth;
        });

        assertThat(deepest.get()).isLessThanOrEqualTo(5);
        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(1_000_001);
        assertThat(pool.stats().gaveWay()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 7})
    void ringOfFullPoolsGoesOn(int size) throws Exception {
        List<Pool> ring = Stream.generate(() -> pool(1, 1)).limit(size).toList();
        Gate gate = gate();
        for (int index = 0; index < size; index++) {
            Pool next = ring.get((index + 1) % size);
            ring.get(index).addTask(() -> {
                gate.pass();
                next.addTask(NOTHING);
            });
        }
        ring.forEach(PoolFixture::fillQueue);

        gate.open();

        eventually(() -> ring.stream().allMatch(pool -> pool.stats().succeeded() == 3));
        assertThat(ring).anyMatch(pool -> pool.stats().gaveWay() > 0);
    }

    @Test
    void taskWaitsForRoomInAPoolThatIsOnlyBusy() throws Exception {
        Pool busy = pool(1, 1);
        Gate gate = fill(busy);

        CompletableFuture<Void> task = pool(1, 0).submitTask(() -> busy.addTask(NOTHING));

        assertThatThrownBy(() -> task.get(BRIEFLY.toNanos(), NANOSECONDS)).isInstanceOf(TimeoutException.class);
        gate.open();
        resultOf(task);
        assertThat(busy.stats().gaveWay()).isZero();
    }

    @Test
    void timedWaitsNeverGoBeyondTheBound() throws Exception {
        Pool pool = pool(1, 0, builder -> builder.submitTimeout(BRIEFLY));

        resultOf(pool.submitTask(() -> {
            assertThat(pool.tryAddTask(NOTHING)).isFalse();
            assertThat(pool.tryAddTask(NOTHING, BRIEFLY)).isFalse();
            assertThatThrownBy(() -> pool.addTask(NOTHING)).isInstanceOf(PoolFullException.class);
        }));

        assertThat(pool.stats().accepted()).isOne();
    }

    @Test
    void outsiderNeverGoesBeyondTheBound() throws Exception {
        Pool pool = pool(1, 0);
        Gate parent = gate();
        Gate child = gate();
        pool.addTask(() -> {
            parent.pass();
            pool.addTask(child::pass);
        });
        Caller<Void> outsider = waitingSubmitter(pool);

        parent.open();
        child.awaitArrivals(1);

        assertThat(pool.stats().accepted()).isEqualTo(2);
        child.open();
        resultOf(outsider);
    }

    @Test
    void callbackMaySubmitToItsOwnFullPool() throws Exception {
        Pool pool = pool(1, 0);
        Gate gate = gate();
        CompletableFuture<Void> callback = pool.submit(gate::pass).thenRun(() -> {
            pool.addTask(NOTHING);
            pool.addTask(NOTHING);
        });

        gate.open();

        // Waiting on the future itself could run the callback on this thread.
        eventually(callback::isDone);
        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(3);
    }

    @Test
    void treeOfTasksUnfoldsWithinTheCapacity() throws Exception {
        Pool pool = pool(3, 2);
        Overlap overlap = new Overlap();

        addTree(pool, overlap, 11);

        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(4_095);
        assertThat(overlap.most()).isLessThanOrEqualTo(3);
    }

    private static void addTree(Pool pool, Overlap overlap, int height) {
        pool.addTask(overlap.around(() -> {
            for (int child = 0; height > 0 && child < 2; child++) {
                addTree(pool, overlap, height - 1);
            }
        }));
    }
}
