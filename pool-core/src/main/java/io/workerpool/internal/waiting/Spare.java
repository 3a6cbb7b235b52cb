package io.workerpool.internal.waiting;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The errand of a spare thread: to run one awaited task in the place of a runner that waits. */
public final class Spare implements Wait {

    final Runner waiter;
    final Places places;

    /** The runner whose place it has. In a ring, where the waiter is of another pool, this is not the waiter. */
    final Runner lender;

    private final Wait wait;
    private final CountDownLatch ended = new CountDownLatch(1);

    /** Volatile: pairs with obstacle() on the thread that checks for a deadlock. */
    private volatile @Nullable Runner runner;

    Spare(Runner waiter, Runner lender, Wait wait) {
        this.waiter = waiter;
        this.wait = wait;
        this.lender = lender;
        this.places = lender.places;
    }

    /** Runs on the new thread. The task stays queued until now, so a thread that fails to start loses nothing. */
    public void run(
            Function<Supplier<@Nullable Object>, @Nullable Object> inTurn, BiConsumer<Runner, Object> execution) {
        try {
            Runner self = Runner.enter(places, waiter.depth + 1);
            runner = self;
            Object task = inTurn.apply(() -> wait.queuedTask(places, true));
            if (task != null) {
                places.countGivingWay();
                execution.accept(self, task);
            }
        } finally {
            Runner.leave();
            runner = null;
            Deadlocks.end(this);
            ended.countDown();
        }
    }

    @Override
    public @Nullable Obstacle obstacle() {
        return runner;
    }

    void awaitEnd() {
        try (Watch watch = Watch.begin(this)) {
            boolean done = false;
            while (!done) {
                try {
                    done = ended.await(watch.check(), NANOSECONDS);
                } catch (InterruptedException betweenTasks) {
                    // No task is running here to pass it on to.
                }
            }
        }
    }
}
