package io.workerpool.property;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.workerpool.Pool;
import io.workerpool.PoolClosedException;
import io.workerpool.PoolFullException;
import io.workerpool.PoolStats;
import java.time.Duration;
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
    final KeyBook keys = new KeyBook(this);
    final Steering steering;

    private final Reports reports;
    private final long openedAt = System.nanoTime();
    private final AtomicInteger starts = new AtomicInteger();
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

    Ledger(Rig rig) {
        this.pool = rig.pool();
        this.shape = rig.shape();
        this.reports = rig.reports();
        this.before = pool.stats();
        this.steering = new Steering(this);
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

    /** Called at each start. It looks at the whole round so far, since a late thread can crowd any shorter window. */
    void checkRate() {
        if (shape.rateLimited() && !audited) {
            int started = starts.incrementAndGet();
            long periods = 1 + (System.nanoTime() - openedAt) / Shape.PERIOD.toNanos();
            require(started <= periods * Shape.STARTS_PER_PERIOD, "No more tasks start than the rate limit allows");
        }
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
        expected.timedOut.add(reports.runTimeouts.getAndSet(0));
        expected.rejected.add(refusals.get());
        IntStream.range(0, possibleRefusals.get()).forEach(refusal -> expected.rejected.addPerhapsOne());
        expected.check(before, pool.stats());
        audited = true;

        // With those that were handed back, every task has run or expired. Only a close without grace keeps some.
        handedBack.forEach(Runnable::run);
        throwIfBreached();
        if (stop != Stop.CLOSE_WITHOUT_GRACE) {
            checkExpired(accounts.stream().mapToInt(Account::neverRan).sum());
        }
    }

    /** The timer reports a queue timeout after it has freed the room, so the report may still be on its way. */
    private void checkExpired(int neverRan) {
        if (reports.queueTimeouts.get() < neverRan) {
            await("a report of each task that never ran")
                    .pollInSameThread()
                    .pollInterval(Duration.ofMillis(1))
                    .atMost(Round.PATIENCE)
                    .until(() -> reports.queueTimeouts.get() >= neverRan);
        }
        assertThat(reports.queueTimeouts.getAndSet(0))
                .as("reported queue timeouts")
                .isEqualTo(neverRan);
    }
}
