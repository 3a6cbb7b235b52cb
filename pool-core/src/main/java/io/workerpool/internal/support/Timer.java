package io.workerpool.internal.support;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/**
 * Does things later. Its own thread only keeps time, and hands each action on: an action can reach users' code, which
 * must not make the next one late. The thread starts on first use, and leaves when nothing is scheduled.
 */
public final class Timer {

    private final Executor actions;

    /**
     * Replaced when its thread leaves, since its queue never shrinks. One that is replaced still does what it is given.
     * Volatile: pairs with the read in schedule().
     */
    private volatile ScheduledThreadPoolExecutor clock = newClock();

    public Timer(Executor actions) {
        this.actions = actions;
    }

    /** Cancelling the result lets go of the action at once. Throws what {@link Thread#start} throws. */
    public Future<?> schedule(long nanos, Runnable action) {
        return clock.schedule(() -> handOn(action), nanos, NANOSECONDS);
    }

    private void handOn(Runnable action) {
        try {
            actions.execute(action);
        } catch (RejectedExecutionException noThread) {
            // Making other actions late is better than losing this one.
            action.run();
        }
    }

    private ScheduledThreadPoolExecutor newClock() {
        ScheduledThreadPoolExecutor fresh = new ScheduledThreadPoolExecutor(
                1,
                body -> newThread(() -> {
                    body.run();
                    if (clock.getQueue().isEmpty()) {
                        clock = newClock();
                    }
                }));
        fresh.setRemoveOnCancelPolicy(true);
        fresh.setKeepAliveTime(1, SECONDS);
        fresh.allowCoreThreadTimeOut(true);
        return fresh;
    }

    private static Thread newThread(Runnable body) {
        Thread thread = new Thread(null, body, "pool-timer", 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(Timer.class.getClassLoader());
        return thread;
    }
}
