package io.workerpool.property;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.workerpool.Pool;
import io.workerpool.Task;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Fills an idle pool with tasks that block, which is when rules 1 to 3 can be checked as equalities. */
final class Blockade implements Account {

    private final Ledger ledger;
    private final CountDownLatch lifted = new CountDownLatch(1);
    private final AtomicInteger ended = new AtomicInteger();

    Blockade(Ledger ledger) {
        this.ledger = ledger;
    }

    void raise() throws InterruptedException {
        Pool pool = ledger.pool;
        Shape shape = ledger.shape;
        CountDownLatch allPlacesTaken = new CountDownLatch(shape.capacity());
        Task blocker = () -> {
            ledger.startRunning();
            allPlacesTaken.countDown();
            lifted.await();
            ledger.stopRunning();
            ended.incrementAndGet();
        };
        int accepted = 0;
        while (accepted <= shape.bound() && pool.tryAddTask(blocker)) {
            accepted++;
        }
        ledger.refused();
        assertThat(accepted).as("tasks that an idle pool takes").isEqualTo(shape.bound());
        assertThat(allPlacesTaken.await(Round.PATIENCE.toNanos(), NANOSECONDS))
                .as("no task waits while it could run: %s", pool)
                .isTrue();
        assertThat(pool.runningWorkers()).as("workers").isEqualTo(shape.capacity());
        assertThat(pool.queueDepth()).as("queued tasks").isEqualTo(shape.queueCapacity());
    }

    void lift() {
        lifted.countDown();
    }

    @Override
    public void settle(Expected expected) {
        expected.accepted.add(ledger.shape.bound());
        expected.succeeded.add(ended.get());
    }

    @Override
    public int neverRan() {
        return ledger.shape.bound() - ended.get();
    }
}
