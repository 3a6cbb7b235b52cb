package io.workerpool.property;

import static org.assertj.core.api.Assertions.assertThat;

import io.workerpool.Pool;
import io.workerpool.PoolClosedException;
import io.workerpool.PoolFullException;
import io.workerpool.PoolStats;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** The books of one round: every task handed in, and every breach of a rule that any thread saw. */
final class Ledger {

    final Pool pool;
    final Shape shape;

    private final PoolStats before;
    private final Queue<Account> accounts = new ConcurrentLinkedQueue<>();
    private final AtomicReference<Throwable> firstBreach = new AtomicReference<>();
    private final AtomicInteger refusals = new AtomicInteger();
    private final AtomicInteger possibleRefusals = new AtomicInteger();

    // Both go up after the pool's own figure does and down before it, so they are never too high.
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger unfinished = new AtomicInteger();

    private volatile Stop stop;
    private volatile boolean audited;

    Ledger(Pool pool, Shape shape) {
        this.pool = pool;
        this.shape = shape;
        this.before = pool.stats();
    }

    <A extends Account> A open(A account) {
        accounts.add(account);
        return account;
    }

    /** Keeps the breach for the audit, since the pool would swallow what a task throws. */
    void require(boolean holds, String rule) {
        if (!holds) {
            breach(new AssertionError(rule));
        }
    }

    void breach(Throwable breach) {
        firstBreach.compareAndSet(null, breach);
    }

    void startRunning() {
        require(running.incrementAndGet() <= shape.capacity(), "At most capacity tasks run at once");
    }

    void stopRunning() {
        running.decrementAndGet();
    }

    /** Only for tasks from outside the pool: its own may go beyond the bound. */
    void takeRoom() {
        require(unfinished.incrementAndGet() <= shape.bound(), "At most capacity + queueCapacity tasks are unfinished");
    }

    void freeRoom() {
        unfinished.decrementAndGet();
    }

    void refused() {
        refusals.incrementAndGet();
    }

    /** Called on the thread that was refused. */
    void refused(RejectedExecutionException refusal) {
        refused();
        if (refusal instanceof PoolClosedException) {
            require(stop != null, "Only a closed pool says that it is closed");
        } else if (refusal instanceof PoolFullException) {
            require(shape.refusesAtOnce(), "A submitter waits while the pool is full");
        } else {
            require(
                    Thread.currentThread().isInterrupted(),
                    "Any other refusal is for an interrupt, whose flag stays set");
        }
    }

    void perhapsRefused() {
        possibleRefusals.incrementAndGet();
    }

    void announce(Stop coming) {
        stop = coming;
    }

    boolean isStopping() {
        return stop != null;
    }

    boolean mayCutOff() {
        return stop != null && stop.cutsOff();
    }

    boolean isAudited() {
        return audited;
    }

    void throwIfBreached() {
        if (firstBreach.get() != null) {
            throw new AssertionError(firstBreach.get());
        }
    }

    void audit(List<Runnable> handedBack) {
        throwIfBreached();
        Expected expected = new Expected();
        accounts.forEach(account -> account.settle(expected));
        expected.rejected.add(refusals.get());
        IntStream.range(0, possibleRefusals.get()).forEach(refusal -> expected.rejected.addPerhapsOne());
        expected.check(before, pool.stats());
        audited = true;

        // With those that were handed back, every task has run once. Only a close with too little grace keeps some.
        handedBack.forEach(Runnable::run);
        throwIfBreached();
        if (stop != Stop.CLOSE_WITHOUT_GRACE) {
            assertThat(accounts.stream().mapToInt(Account::neverRan).sum())
                    .as("lost tasks")
                    .isZero();
        }
    }
}
