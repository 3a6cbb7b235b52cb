package io.workerpool.spring.transaction;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.workerpool.Pool;
import io.workerpool.PoolStats;
import io.workerpool.RunningTask;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds out whether the submitters that wait for room in one pool hold the connections that its tasks need.
 *
 * <p>No API says who waits for a connection, so the waiting submitters sample the workers' stacks. When that shows
 * starvation, only so many of them may go on waiting as leaves a connection for each task. The limit lapses after a
 * second, and comes back quickly if it is still needed.
 */
final class StarvationDetector {

    private static final long SAMPLE_INTERVAL = MILLISECONDS.toNanos(50);

    /** How long tasks must be seen to wait. It is longer than a connection pool takes to open a connection. */
    private static final long PATIENCE = MILLISECONDS.toNanos(500);

    /** When no task has ended for so long, it is enough that some task waits, even in a pool that they depend on. */
    private static final long STALL = SECONDS.toNanos(1);

    private static final long LIMIT_LASTS = SECONDS.toNanos(1);

    /** How long a finding is trusted to come back. */
    private static final long MEMORY = SECONDS.toNanos(10);

    /** A stack trace stops its thread, so a pool of thousands is judged by its oldest tasks. */
    private static final int MOST_SAMPLED = 32;

    private final Pool pool;
    private final Supplier<List<Pool>> allPools;

    // All guarded by this. The times are from System.nanoTime().
    private final Set<Thread> waiters = new HashSet<>();
    private int mostWaiters;
    private int peakWaiters;
    private long tasksEnded;
    private long lastSample = System.nanoTime() - MEMORY;
    private long lastProgress;
    private long lastHealthy;
    private long lastUnstalled;
    private long lastStarved = lastSample;
    private long lastLocked = lastSample;

    StarvationDetector(Pool pool, Supplier<List<Pool>> allPools) {
        this.pool = pool;
        this.allPools = allPools;
    }

    /** Called again and again by each submitter that waits with a connection. */
    synchronized boolean mustStopWaiting() {
        waiters.add(Thread.currentThread());
        long now = sample();
        return now - lastStarved < LIMIT_LASTS
                && waiters.size() > mostWaiters
                && waiters.remove(Thread.currentThread());
    }

    synchronized void stoppedWaiting() {
        waiters.remove(Thread.currentThread());
    }

    /** Returns whether the tasks were lately stuck in the database, as they are behind a waiting submitter's locks. */
    synchronized boolean suspectsLocks() {
        return sample() - lastLocked < MEMORY;
    }

    /** Returns the present time. */
    private long sample() {
        long now = System.nanoTime();
        if (now - lastSample < SAMPLE_INTERVAL) {
            return now;
        }
        // Nobody samples while nobody waits, and what was seen before such a gap says nothing of now.
        boolean afterGap = now - lastSample > PATIENCE;
        lastSample = now;
        PoolStats stats = pool.stats();
        long ended = stats.succeeded() + stats.failed() + stats.timedOut() + stats.cancelled() + stats.retried();
        if (afterGap || ended != tasksEnded) {
            lastProgress = now;
            tasksEnded = ended;
        }
        List<Thread> tasks = threadsOf(pool).toList();
        // While ever more submitters arrive with a connection, the connection pool is still opening new ones.
        boolean growing = afterGap || waiters.size() > peakWaiters;
        peakWaiters = growing ? waiters.size() : peakWaiters;
        if (growing || tasks.isEmpty() || !tasks.stream().allMatch(StarvationDetector::awaitsConnection)) {
            lastHealthy = now;
        }
        if (now - lastProgress < STALL || waiters.size() < 2 || !anyTaskAwaitsConnection()) {
            lastUnstalled = now;
        }
        if (now - lastHealthy >= (now - lastStarved < MEMORY ? SAMPLE_INTERVAL : PATIENCE)
                || now - lastUnstalled >= PATIENCE) {
            lastStarved = now;
            mostWaiters = Math.max(0, waiters.size() - Math.max(1, tasks.size()));
        }
        if (now - lastProgress >= STALL && tasks.stream().anyMatch(StarvationDetector::runsStatement)) {
            lastLocked = now;
        }
        return now;
    }

    private boolean anyTaskAwaitsConnection() {
        return allPools.get().stream().flatMap(this::threadsOf).anyMatch(StarvationDetector::awaitsConnection);
    }

    private Stream<Thread> threadsOf(Pool some) {
        return some.runningTasks().stream()
                .map(RunningTask::thread)
                .filter(thread -> !waiters.contains(thread))
                .limit(MOST_SAMPLED);
    }

    private static boolean awaitsConnection(Thread thread) {
        Thread.State state = thread.getState();
        return (state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING)
                && isIn(thread, frame -> frame.getMethodName().equals("getConnection"));
    }

    private static boolean runsStatement(Thread thread) {
        return isIn(
                thread,
                frame -> frame.getClassName().endsWith("Statement")
                        && frame.getMethodName().startsWith("execute"));
    }

    private static boolean isIn(Thread thread, Predicate<StackTraceElement> method) {
        return Stream.of(thread.getStackTrace()).anyMatch(method);
    }
}
