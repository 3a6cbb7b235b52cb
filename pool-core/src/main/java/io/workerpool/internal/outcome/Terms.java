package io.workerpool.internal.outcome;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.workerpool.internal.ordering.Key;
import io.workerpool.internal.ordering.KeyTicket;
import io.workerpool.internal.ordering.Placed;
import io.workerpool.internal.support.Deadline;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Applies a policy to one task: its key, its deadlines and its retries. A plain task has none of this. */
final class Terms {

    final Policy policy;

    private final TaskFuture<?> task;
    private final Outcomes outcomes;
    private final @Nullable KeyTicket ticket;

    /** Volatile: pairs with the task's state; either the submitter finds it started, or the worker finds this. */
    private volatile @Nullable Future<?> queueAlarm;

    /** Published by the task's change to RETRYING, which pairs with each reader's later change of the state. */
    private int attempt = 1;

    /** Set while the task waits for a retry, and published with the attempt. */
    @Nullable
    Throwable lastFailure;

    Terms(TaskFuture<?> task, Policy policy, @Nullable KeyTicket ticket) {
        this.task = task;
        this.policy = policy;
        this.outcomes = task.outcomes;
        this.ticket = ticket;
    }

    /** Returns false if the pool has stopped. */
    boolean enterBacklog(@Nullable Key key) {
        boolean entered = key == null
                ? outcomes.backlog.lanes.offer(task, task, policy.priority())
                : outcomes.backlog.keys.offer(key, requireNonNull(ticket));
        if (entered && policy.queueTimeout() > 0) {
            setQueueAlarm();
        }
        return entered;
    }

    /** Called on the runner, before the body. */
    void beginAttempt(RunClock clock) {
        if (attempt == 1) {
            clearQueueAlarm();
            if (ticket != null) {
                outcomes.backlog.keys.started(ticket);
            }
        } else {
            lastFailure = null;
        }
        if (policy.runTimeout() > 0) {
            int number = attempt;
            clock.watch(policy.runTimeout(), () -> runTimedOut(number));
        }
    }

    boolean isAttempt(int number) {
        return attempt == number;
    }

    boolean wantsRetry(Throwable failure) {
        return wantsRetry(attempt, failure);
    }

    /** Sends the task round again, after {@code accepted}. Returns false if the pool has stopped, or has no timer. */
    boolean retryLater(Throwable failure, Runnable accepted) {
        try {
            long delay = NANOSECONDS.convert(policy.retry().delayAfter(attempt));
            return outcomes.backlog.delays.offer(task, policy.priority(), delay, () -> {
                attempt++;
                lastFailure = failure;
                accepted.run();
            });
        } catch (Throwable noThread) {
            failure.addSuppressed(noThread);
            return false;
        }
    }

    /** Lets go of the key and the timers, once the task has ended for good. */
    void end(boolean awaitedRetry) {
        clearQueueAlarm();
        if (awaitedRetry) {
            lastFailure = null;
            outcomes.backlog.delays.remove(task);
        }
        if (ticket != null) {
            outcomes.backlog.keys.leave(ticket);
        }
    }

    /** Returns the tasks that have this one's key, if it is held back behind them. */
    List<Placed> keyHolders() {
        return ticket == null ? List.of() : ticket.holders();
    }

    private void runTimedOut(int number) {
        TimeoutException timeout = timeout("ran longer than its run timeout", policy.runTimeout());
        outcomes.expire(() -> task.expireRunning(number, timeout, wantsRetry(number, timeout)));
    }

    private boolean wantsRetry(int number, Throwable failure) {
        try {
            return policy.retry().follows(number, failure);
        } catch (Throwable brokenCondition) {
            if (brokenCondition != failure) {
                failure.addSuppressed(brokenCondition);
            }
            return false;
        }
    }

    private void setQueueAlarm() {
        long limit = policy.queueTimeout();
        try {
            queueAlarm = outcomes.timer.schedule(
                    limit,
                    () -> outcomes.expire(
                            () -> task.expireWaiting(timeout("did not start within its queue timeout", limit))));
        } catch (Throwable noThread) {
            task.expireWaiting(noThread);
        }
        if (!task.awaitsFirstStart()) {
            clearQueueAlarm();
        }
    }

    private void clearQueueAlarm() {
        Future<?> alarm = queueAlarm;
        if (alarm != null) {
            queueAlarm = null;
            alarm.cancel(false);
        }
    }

    private TimeoutException timeout(String what, long limit) {
        return new TimeoutException(
                "A task of pool '" + outcomes.poolName + "' " + what + " of " + Deadline.describe(limit));
    }
}
