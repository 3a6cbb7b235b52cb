package io.workerpool.spring.contract;

import io.workerpool.Pool;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What an operator can see of the stored calls, and do to the failed ones. The methods on failed calls throw Spring's
 * {@code DataAccessException} when the database is away: {@link #failedCalls} within seconds, the writes when the data
 * source gives up.
 */
public interface StoredCalls {

    String BEAN = "workerPoolStore";

    /**
     * The calls of one method, over all instances.
     *
     * @param backlog calls that wait, run or await a retry
     * @param oldestSeconds how long the first waiting call has been due, or 0 if none is
     * @param failed calls that are kept for an operator
     * @param exact false if a count was too large to take, and is an estimate or a lower limit
     */
    record Figures(long backlog, double oldestSeconds, long failed, boolean exact) {}

    /** A call that has used up its attempts, or cannot be read. */
    record FailedCall(
            String id,
            String durable,
            int attempts,
            @Nullable Instant failedAt,
            @Nullable String error) {}

    /** Tells the listener of each durable method, those that are known and those that are found later. */
    void forEachMethod(Consumer<DurableMethod> listener);

    List<DurableMethod> methodsOf(Pool pool);

    /** Returns figures that are at most a second old, or nothing if the database does not give them in time. */
    Optional<Figures> figuresOf(DurableMethod method);

    /** Returns how many failed attempts this instance has made due again. */
    long retriesOf(DurableMethod method);

    /** Returns the pool's first failed calls whose ids come after {@code after}. Ids follow the time of the call. */
    List<FailedCall> failedCalls(Pool pool, String after, int most);

    /** Gives a failed call its attempts anew. Returns false if the pool has no such failed call. */
    boolean retry(Pool pool, String id);

    /** Returns false if the pool has no such failed call. */
    boolean delete(Pool pool, String id);
}
