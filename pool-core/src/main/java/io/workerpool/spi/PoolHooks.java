package io.workerpool.spi;

import io.workerpool.Pool;
import io.workerpool.ReportingTask;
import io.workerpool.Retry;
import io.workerpool.internal.WorkerPool;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets a framework fit a pool's admission, futures and failure reports to its own transactions and context. */
public interface PoolHooks {

    /**
     * {@return the pool's hooks, or nothing if it is another implementation that delegates to none of ours}
     *
     * @param pool a pool, or a wrapper around one
     */
    static Optional<PoolHooks> of(Pool pool) {
        return WorkerPool.hooksOf(pool);
    }

    /**
     * Sets how submitters wait from now on.
     *
     * @param policies called on each submitter that finds the pool full, for the policy of that one wait
     */
    void setWaitPolicies(Supplier<WaitPolicy> policies);

    /**
     * Sets the context in which stages of the pool's futures run from now on.
     *
     * @param contexts called on each thread that attaches a stage, unless that stage runs at once
     */
    void setStageContexts(Supplier<StageContext> contexts);

    /**
     * Waits for room as a submitter would, and throws the same refusals.
     *
     * @param policy the policy of this wait
     * @return the right to submit later, which the caller must close
     */
    Reservation reserve(WaitPolicy policy);

    /** {@return whether a wait for room has a time limit} */
    boolean hasSubmitTimeout();

    /** {@return whether the pool gives its tasks a queue timeout or a run timeout} */
    boolean hasTaskTimeout();

    /** {@return whether the pool limits its starts} */
    boolean hasRateLimit();

    /** {@return the workers that never retire, which is also the least capacity} */
    int minWorkers();

    /** {@return the pool's own retry} */
    Retry retry();

    /** {@return whether the pool has no room now} */
    boolean isFull();

    /**
     * Called by a {@link ReportingTask} that is about to throw, so that it can report from inside the interceptors. If
     * there is an answer, the attempt's run timeout no longer applies. The pool still calls the task's report.
     *
     * @param thrown what the task will throw
     * @return what the pool will have it report: that, or its run timeout. Null if it may be retried, or if the pool
     *     has a failure handler of its own
     */
    @Nullable
    Throwable finalFailure(Throwable thrown);
}
