package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored")
class StatsTest extends PoolFixture {

    @Test
    void snapshotShowsEveryCount() throws Exception {
        Pool pool = pool(2, 3);
        pool.submitTask(NOTHING);
        pool.submit(throwing(new IOException()));
        statsOnceIdle(pool);
        Gate gate = occupy(pool);
        pool.submitTask(NOTHING).cancel(false);
        fillQueue(pool);
        pool.tryAddTask(NOTHING);
        Caller<Void> submitter = waitingSubmitter(pool);

        assertThat(pool.stats()).isEqualTo(new PoolStats(2, 3, 2, 2, 3, 1, 0, 8, 1, 1, 0, 1, 1, 0, 0));
        assertThat(pool.queueDepth()).isEqualTo(3);
        assertThat(pool).hasToString("Pool '%s' (2 of 2 running, 3 of 3 queued, 1 waiting)", pool.name());

        gate.open();
        resultOf(submitter);
        assertThat(statsOnceIdle(pool)).isEqualTo(new PoolStats(2, 3, 2, 0, 0, 0, 0, 9, 7, 1, 0, 1, 1, 0, 0));
    }

    @Test
    void workersStayAfterABurstThoughOnlyOneIsBusy() throws Exception {
        Pool pool = pool(8, 10);
        fill(pool).open();
        statsOnceIdle(pool);
        Gate gate = gate();
        pool.addTask(gate::pass);
        gate.awaitArrivals(1);

        assertThat(pool.stats())
                .extracting(PoolStats::runningWorkers, PoolStats::busyWorkers, PoolStats::queueDepth)
                .containsExactly(8, 1, 0);
    }

    @Test
    void gaugesStayWithinTheirBoundsUnderLoad() throws Exception {
        Pool pool = pool(2, 4);
        Caller<Void> load = Caller.startTask(() -> together(2, () -> {
            for (int task = 0; task < 10_000; task++) {
                pool.addTask(NOTHING);
            }
        }));

        eventually(() -> {
            PoolStats stats = pool.stats();
            // A task also counts as queued on its way to a free worker.
            assertThat(stats.queueDepth()).isBetween(0, 6);
            assertThat(stats.busyWorkers()).isBetween(0, 2);
            assertThat(stats.succeeded()).isLessThanOrEqualTo(stats.accepted());
            return load.isDone();
        });
        resultOf(load);
    }

    @Test
    void awaitIdleWaitsForRunningAndQueuedTasks() throws Exception {
        Pool pool = pool(1, 5);
        assertThat(pool.awaitIdle(Duration.ZERO)).isTrue();
        Gate gate = fill(pool);
        assertThat(pool.awaitIdle(BRIEFLY)).isFalse();

        gate.open();

        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(6);
    }

    @Test
    void workerInACallbackIsStillBusyThoughItsTaskIsCounted() throws Exception {
        Pool pool = pool(1, 1);
        Gate body = gate();
        Gate callback = gate();
        pool.submit(body::pass).thenRun(callback::passIgnoringInterrupts);
        body.open();
        callback.awaitArrivals(1);
        pool.shutdown();

        assertThat(pool.stats().succeeded()).isOne();
        assertThat(pool.awaitIdle(BRIEFLY)).isFalse();
        assertThat(pool.isTerminated()).isFalse();
    }

    @Test
    void awaitIdleCanBeInterrupted() {
        Pool pool = pool(1, 0);
        occupy(pool);
        Caller<Boolean> waiter = Caller.start(() -> pool.awaitIdle(FOREVER));

        waiter.interrupt();

        assertThat(failureOf(waiter)).isInstanceOf(InterruptedException.class);
    }

    @Test
    void awaitIdleInsideATaskWaitsForTheOthersOnly() throws Exception {
        Pool pool = pool(1, 5);

        CompletableFuture<PoolStats> seen = pool.submit(() -> {
            fillQueue(pool);
            return statsOnceIdle(pool);
        });

        assertThat(resultOf(seen).succeeded()).isEqualTo(5);
    }

    @Test
    void tasksOnTheirWayToNewWorkersDoNotOverfillTheQueueGauge() {
        Gate threads = gate();
        Pool pool = pool(
                3,
                10,
                builder -> builder.threadFactory(worker -> new Thread(() -> {
                    threads.passIgnoringInterrupts();
                    worker.run();
                })));

        while (pool.tryAddTask(NOTHING)) {}

        assertThat(pool.stats().accepted()).isEqualTo(13);
        assertThat(pool.queueDepth()).isEqualTo(10);
    }
}
