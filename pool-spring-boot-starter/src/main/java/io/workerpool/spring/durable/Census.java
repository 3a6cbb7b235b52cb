package io.workerpool.spring.durable;

import io.workerpool.spring.config.StoredCalls;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Reads the table for operators. Every query follows the index and has a limit, so none grows with the backlog. */
final class Census {

    private static final Log LOG = LogFactory.getLog("io.workerpool");

    private static final int MOST_COUNTED = 10_000;
    private static final long FRESH_NANOS = 500_000_000;

    /** A database that is away must not hold up a scrape. */
    private static final long PATIENCE_NANOS = 500_000_000;

    private static final Pattern PLANNED_ROWS = Pattern.compile("rows=(\\d+)");

    private record Reading(long began, CompletableFuture<StoredCalls.Figures> figures) {}

    private final Database database;
    private final Executor background;
    private final Map<String, Reading> readings = new ConcurrentHashMap<>();

    /** Set by a reading that failed or was late, so that nobody waits for the next. Volatile: pairs with count(). */
    private volatile boolean away;

    Census(Database database, Executor background) {
        this.database = database;
        this.background = background;
    }

    Optional<StoredCalls.Figures> figuresOf(String name) {
        try {
            Reading reading = readings.compute(
                    name,
                    (same, last) -> last == null
                                    || (last.figures.isDone() && System.nanoTime() - last.began > FRESH_NANOS)
                            ? new Reading(
                                    System.nanoTime(), CompletableFuture.supplyAsync(() -> count(name), background))
                            : last);
            return Optional.of(reading.figures.get(away ? 0 : PATIENCE_NANOS, TimeUnit.NANOSECONDS));
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException | RejectedExecutionException unknown) {
            away = true;
            LOG.debug("Could not count the durable calls '" + name + "'", unknown);
        }
        return Optional.empty();
    }

    List<StoredCalls.FailedCall> failedCalls(String name, String after, int most) {
        return database.query(
                "select task_instance, consecutive_failures, last_failure, last_error from pool_calls"
                        + " where task_name = ? and execution_time = ? and task_instance > ?"
                        + " order by task_name, execution_time, task_instance" + database.getQueryLimitPart(most),
                (row, number) -> new StoredCalls.FailedCall(
                        row.getString(1),
                        name,
                        row.getInt(2),
                        database.getInstant(row, "last_failure"),
                        row.getString(4)),
                name,
                CallTable.NEVER,
                after);
    }

    private StoredCalls.Figures count(String name) {
        long backlog = count(name, "<");
        long failed = count(name, ">=");
        Instant now = Instant.now();
        List<Double> oldest = database.query(
                "select execution_time from pool_calls where task_name = ? and execution_time <= ? and picked = ?"
                        + " order by task_name, execution_time" + database.getQueryLimitPart(1),
                (row, number) -> Duration.between(database.getInstant(row, "execution_time"), now)
                                .toMillis()
                        / 1000.0,
                name,
                now,
                false);
        away = false;
        return new StoredCalls.Figures(
                backlog, oldest.isEmpty() ? 0 : oldest.get(0), failed, Math.max(backlog, failed) < MOST_COUNTED);
    }

    private long count(String name, String comparedToNever) {
        String rows = "select execution_time from pool_calls where task_name = ? and execution_time " + comparedToNever
                + " ?";
        long counted = database.query(
                        "select count(*) from (" + rows + " order by task_name, execution_time"
                                + database.getQueryLimitPart(MOST_COUNTED) + ") counted",
                        (row, number) -> row.getLong(1),
                        name,
                        CallTable.NEVER)
                .get(0);
        if (counted < MOST_COUNTED || database.kind != Database.Kind.POSTGRESQL) {
            return counted;
        }
        Matcher estimate = PLANNED_ROWS.matcher(
                database.query("explain " + rows, (row, number) -> row.getString(1), name, CallTable.NEVER)
                        .get(0));
        return estimate.find() ? Math.max(counted, Long.parseLong(estimate.group(1))) : counted;
    }
}
