package io.workerpool.sample;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.workerpool.Pool;
import io.workerpool.PoolFullException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** A few threads that, for a limited time, offer a pool more work than it can do. */
final class Flood {

    private static final int SUBMITTERS = 4;
    private static final long PAUSE_MILLIS = 150;
    private static final long MEAN_TASK_MILLIS = 400;

    private final Pool pool;
    private final CountDownLatch abandoned = new CountDownLatch(1);

    // The extra thread ends the flood, even while every submitter is waiting for room.
    private final ScheduledExecutorService threads =
            Executors.newScheduledThreadPool(SUBMITTERS + 1, new CustomizableThreadFactory("flood-"));

    Flood(Pool pool) {
        this.pool = pool;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A submitter throws only when the pool has closed, and then ends.
    void start(Duration length) {
        for (int i = 0; i < SUBMITTERS; i++) {
            threads.scheduleWithFixedDelay(this::submit, 0, PAUSE_MILLIS, MILLISECONDS);
        }
        threads.schedule(threads::shutdown, length.toMillis(), MILLISECONDS);
    }

    /** Ends the submitters, and makes the tasks that the pool still holds return at once. */
    void abandon() {
        threads.shutdownNow();
        abandoned.countDown();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The future keeps the intended failures out of the log.
    private void submit() {
        try {
            pool.submitTask(this::work); // Waits while the pool is full, unless it has a submit-timeout.
        } catch (PoolFullException expected) {
            // The pool has counted it as rejected.
        }
    }

    private void work() throws InterruptedException, IOException {
        var random = ThreadLocalRandom.current();
        boolean cutShort = abandoned.await(random.nextLong(2 * MEAN_TASK_MILLIS), MILLISECONDS);
        if (!cutShort && random.nextInt(10) == 0) {
            throw new IOException("One task in ten fails, to give the live page a second outcome");
        }
    }
}
