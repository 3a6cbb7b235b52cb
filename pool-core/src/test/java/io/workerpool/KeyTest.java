package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class KeyTest extends PoolFixture {

    private final Queue<String> order = new ConcurrentLinkedQueue<>();

    @Test
    @Timeout(600) // Each round is a hand-over between threads, which a loaded machine makes slow.
    void tasksAddedJustAsTheLastEndsAreNeitherLostNorOverlappingNorReordered() throws Exception {
        Pool pool = pool(4, 0);
        Overlap overlap = new Overlap();
        AtomicInteger next = new AtomicInteger();
        // Two at a time, so that the key's line keeps emptying just as the next task comes.
        CompletableFuture<Void> previous = CompletableFuture.completedFuture(null);
        for (int round = 0; round < 100_000; round++) {
            int number = round;
            CompletableFuture<Void> added =
                    pool.withKey("key").submitTask(overlap.around(() -> next.compareAndSet(number, number + 1)));
            resultOf(previous);
            previous = added;
        }
        resultOf(previous);
        assertThat(next).hasValue(100_000);
        assertThat(overlap.most()).isEqualTo(1);
    }

    @Test
    void aLimitLetsExactlyThatManyRun() throws Exception {
        Pool pool = pool(8, 10);
        Gate gate = gate();
        Overlap overlap = new Overlap();
        for (int task = 0; task < 10; task++) {
            pool.withKey("tenant", 3).addTask(overlap.around(gate::pass));
        }
        gate.awaitArrivals(3);
        assertThat(resultOf(pool.submit(pool::queueDepth))).isEqualTo(7);
        gate.open();
        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(11);
        assertThat(overlap.most()).isEqualTo(3);
    }

    @Test
    void aWiderLimitDoesNotOvertakeANarrowerOne() throws Exception {
        Pool pool = pool(4, 10);
        Gate first = gate();
        Gate rest = gate();
        pool.withKey("key", 5).addTask(first::pass);
        pool.withKey("key", 1).addTask(rest::pass);
        pool.withKey("key", 5).addTask(rest::pass);
        first.awaitArrivals(1);
        assertThat(resultOf(pool.submit(pool::queueDepth))).isEqualTo(2);
        first.open();
        rest.awaitArrivals(2);
    }

    @Test
    void equalKeysWaitWithoutAWorkerAndKeysThatOnlyShareAHashCodeDoNotWait() throws Exception {
        Pool pool = pool(2, 10);
        Gate gate = gate();
        assertThat(List.of("Aa").hashCode()).isEqualTo(List.of("BB").hashCode());
        pool.withKey(List.of("Aa")).addTask(gate::pass);
        CompletableFuture<Void> equal = pool.withKey(Arrays.asList("Aa")).submitTask(NOTHING);
        resultOf(pool.withKey(List.of("BB")).submitTask(NOTHING));
        assertThat(equal).isNotDone();
        gate.open();
        resultOf(equal);
    }

    @Test
    void busyKeysTakeTurns() throws Exception {
        Pool pool = pool(1, 10);
        Gate gate = occupy(pool);
        for (String task : List.of("a1", "a2", "a3", "b1", "b2", "b3")) {
            pool.withKey(task.charAt(0)).execute(() -> order.add(task));
        }
        gate.open();
        statsOnceIdle(pool);
        assertThat(order).containsExactly("a1", "b1", "a2", "b2", "a3", "b3");
    }

    @Test
    void aFailureOrACancellationPassesTheKeyOn() throws Exception {
        Pool pool = pool(1, 10);
        Gate gate = occupy(pool);
        Submitter keyed = pool.withKey("key");
        CompletableFuture<?> cancelled = keyed.submit(() -> order.add("cancelled"));
        CompletableFuture<?> failing = keyed.submit(throwing(new IOException()));
        CompletableFuture<?> last = keyed.submit(() -> order.add("last"));
        cancelled.cancel(false);
        gate.open();
        resultOf(last);
        assertThat(failureOf(failing)).isInstanceOf(IOException.class);
        assertThat(order).containsExactly("last");
    }

    @Test
    void aCancelledTaskKeepsItsKeyUntilItsBodyReturns() throws Exception {
        Pool pool = pool(2, 10);
        Gate gate = gate();
        CompletableFuture<?> holder = pool.withKey("key").submitTask(gate::passIgnoringInterrupts);
        CompletableFuture<?> next = pool.withKey("key").submitTask(NOTHING);
        gate.awaitArrivals(1);
        holder.cancel(true);
        resultOf(pool.submitTask(NOTHING));
        assertThat(next).isNotDone();
        gate.open();
        resultOf(next);
    }

    @Test
    void aBadKeyOrLimitIsRefused() {
        Pool pool = pool(1, 1);
        assertThatNullPointerException().isThrownBy(() -> pool.withKey(null)).withMessageContaining("key");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.withKey(new byte[1]))
                .withMessageContaining("array");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.withKey("key", 0))
                .withMessageContainingAll("limit", "0", pool.name());
    }

    @Test
    void aKeyThatItsTaskChangesLeavesNothingBehind() throws Exception {
        Pool pool = pool(1, 5);
        Gate gate = gate();
        List<Integer> changing = new ArrayList<>(List.of(1));
        pool.withKey(List.of(1)).addTask(gate::pass);
        pool.withKey(changing).addTask(() -> changing.add(2));
        gate.open();
        statsOnceIdle(pool);

        Caller<Integer> later =
                Caller.start(() -> pool.withKey(List.of(1)).submit(() -> 3).join());

        assertThat(resultOf(later)).isEqualTo(3);
    }
}
