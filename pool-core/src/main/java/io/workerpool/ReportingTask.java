package io.workerpool;

/** A task that can say more about its failure than the pool can, such as what it was for. */
public interface ReportingTask extends Task {

    /**
     * Called in the place of the pool's default log, once, when the task was added without a future and has failed for
     * good or timed out. A pool's own {@link PoolBuilder#onFailure} handler wins over this.
     *
     * @param failure what the task threw, or its timeout
     */
    void report(Throwable failure);
}
