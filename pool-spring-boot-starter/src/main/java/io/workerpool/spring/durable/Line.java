package io.workerpool.spring.durable;

import com.github.kagkarlsson.scheduler.jdbc.JdbcTaskRepository;
import com.github.kagkarlsson.scheduler.task.Execution;
import io.workerpool.spring.contract.DurableMethod;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The stored calls of one method, as one instance claims them. */
final class Line {

    private static final int FULL_CLAIMS_BEFORE_BOOKMARK = 8;

    final DurableMethod method;

    private final Database database;
    private final JdbcTaskRepository rows;

    /** Cleared before each query, and set after each commit, so that one of the two always follows the other. */
    private final AtomicBoolean mayBeDue = new AtomicBoolean(true);

    /**
     * Where a long drain has got to. PostgreSQL keeps the index entries of deleted rows until a vacuum, and each query
     * would walk past them all. Rows that turn up behind it are found at the next poll.
     */
    private @Nullable Instant bookmark;

    private int fullClaims;

    Line(DurableMethod method, Database database, JdbcTaskRepository rows) {
        this.method = method;
        this.database = database;
        this.rows = rows;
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
    int claim(int most, Consumer<Execution> claimed) {
        mayBeDue.set(false);
        // Only this name: left to itself, db-scheduler would also claim the rows of methods that this instance lacks.
        database.narrowDueRows(" and task_name = '" + method.storedName() + "' "
                + (bookmark == null ? "" : "and execution_time >= '" + bookmark + "' "));
        try {
            return database.kind == Database.Kind.POSTGRESQL
                    ? lockAndClaim(most, claimed)
                    : claimOneByOne(most, claimed);
        } catch (RuntimeException | Error failure) {
            markDue();
            throw failure;
        }
    }

    private int lockAndClaim(int most, Consumer<Execution> claimed) {
        List<Execution> locked = rows.lockAndFetchGeneric(Instant.now(), most);
        locked.forEach(claimed);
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

    private int claimOneByOne(int most, Consumer<Execution> claimed) {
        List<Execution> due = rows.getDue(Instant.now(), most);
        int count = 0;
        for (Execution row : due) {
            Optional<Execution> picked = rows.pick(row, Instant.now());
            picked.ifPresent(claimed);
            count += picked.isPresent() ? 1 : 0;
        }
        if (due.size() == most) {
            markDue();
        }
        return count;
    }
}
