package io.workerpool.spring.durable;

import com.github.kagkarlsson.scheduler.task.Execution;
import io.workerpool.spring.contract.DurableMethod;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The stored calls of one method, as one instance claims them. */
final class Line {

    private static final int FULL_CLAIMS_BEFORE_BOOKMARK = 8;

    final DurableMethod method;

    /** Attempts that failed, and whose rows this instance made due again. */
    final LongAdder retried = new LongAdder();

    private final Dialect dialect;
    private final Engine engine;

    /** Cleared before each query, and set after each commit, so that one of the two always follows the other. */
    private final AtomicBoolean mayBeDue = new AtomicBoolean(true);

    /**
     * Where a long drain has got to. PostgreSQL keeps the index entries of deleted rows until a vacuum, and each query
     * would walk past them all. Rows that turn up behind it are found at the next poll.
     */
    private @Nullable Instant bookmark;

    private int fullClaims;

    Line(DurableMethod method, Dialect dialect, Engine engine) {
        this.method = method;
        this.dialect = dialect;
        this.engine = engine;
    }

    void markDue() {
        mayBeDue.set(true);
    }

    boolean mayBeDue() {
        return mayBeDue.get();
    }

    /** Makes the next claim look from the start. */
    void poll() {
        bookmark = null;
        markDue();
    }

    /** Passes on each row as it becomes ours, so that none is lost to a failure halfway. Returns how many. */
    int claim(int most, Consumer<Lease> claimed) {
        mayBeDue.set(false);
        // Only this name: left to itself, db-scheduler would also claim the rows of methods that this instance lacks.
        dialect.narrowDueRows(" and task_name = '" + method.storedName() + "' "
                + (bookmark == null ? "" : "and execution_time >= '" + bookmark + "' "));
        try {
            return dialect.isPostgres() ? lockAndClaim(most, claimed) : claimOneByOne(most, claimed);
        } catch (RuntimeException | Error failure) {
            markDue();
            throw failure;
        }
    }

    private int lockAndClaim(int most, Consumer<Lease> claimed) {
        List<Execution> locked = engine.rows.lockAndFetchGeneric(Instant.now(), most);
        locked.forEach(row -> claimed.accept(engine.hold(row)));
        if (locked.size() == most) {
            markDue();
            if (++fullClaims >= FULL_CLAIMS_BEFORE_BOOKMARK && bookmark == null) {
                bookmark = locked.get(most - 1).executionTime;
            }
        } else {
            fullClaims = 0;
            if (bookmark != null) {
                poll();
            }
        }
        return locked.size();
    }

    private int claimOneByOne(int most, Consumer<Lease> claimed) {
        List<Execution> due = engine.rows.getDue(Instant.now(), most);
        int count = 0;
        for (Execution row : due) {
            Optional<Execution> picked = engine.rows.pick(row, Instant.now());
            picked.map(engine::hold).ifPresent(claimed);
            count += picked.isPresent() ? 1 : 0;
        }
        if (due.size() == most) {
            markDue();
        }
        return count;
    }
}
