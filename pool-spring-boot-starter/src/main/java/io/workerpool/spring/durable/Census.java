package io.workerpool.spring.durable;

import io.workerpool.spring.contract.StoredCalls;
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
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataRetrievalFailureException;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.jdbc.core.RowMapper;

/** Reads the table for operators. Every query follows the index and has a limit, so none grows with the backlog. */
final class Census {

    private static final Log LOG = LogFactory.getLog("io.workerpool");

    private static final int MOST_COUNTED = 10_000;
    private static final Duration FRESH = Duration.ofMillis(500);

    /** A database that is away must not hold up a scrape. */
    private static final Duration PATIENCE_FOR_FIGURES = Duration.ofMillis(500);

    private static final Duration PATIENCE_FOR_A_LIST = Duration.ofSeconds(3);

    private static final Pattern PLANNED_ROWS = Pattern.compile("rows=(\\d+)");

    /** One count of a method's calls, which all who ask meanwhile share. */
    private final class Reading {

        final long began = System.nanoTime();
        final CompletableFuture<StoredCalls.Figures> figures;

        /** Written before the future completes, and read after isDone(), which it pairs with. */
        private long ended;

        Reading(String name) {
            figures = CompletableFuture.supplyAsync(() -> count(name), background)
                    .whenComplete((counted, failure) -> ended = System.nanoTime());
        }

        boolean isStale() {
            return figures.isDone() && System.nanoTime() - ended > FRESH.toNanos();
        }
    }

    private final Database database;
    private final Executor background;
    private final Map<String, Reading> readings = new ConcurrentHashMap<>();

    Census(Database database, Executor background) {
        this.database = database;
        this.background = background;
    }

    Optional<StoredCalls.Figures> figuresOf(String name) {
        try {
            Reading reading =
                    readings.compute(name, (same, last) -> last == null || last.isStale() ? new Reading(name) : last);
            return Optional.of(await(reading.figures, PATIENCE_FOR_FIGURES));
        } catch (DataAccessException | RejectedExecutionException unknown) {
            LOG.debug("Could not count the durable calls '" + name + "'", unknown);
            return Optional.empty();
        }
    }

    List<StoredCalls.FailedCall> failedCalls(String name, String after, int most) {
        CompletableFuture<List<StoredCalls.FailedCall>> listing =
                CompletableFuture.supplyAsync(() -> list(name, after, most), background);
        try {
            return await(listing, PATIENCE_FOR_A_LIST);
        } finally {
            listing.cancel(false);
        }
    }

    /** The queries share a thread, so the wait counts from the first unanswered reading, and many methods wait once. */
    private <T> T await(CompletableFuture<T> answer, Duration patience) {
        long now = System.nanoTime();
        long waited = readings.values().stream()
                .filter(reading -> !reading.figures.isDone())
                .mapToLong(reading -> now - reading.began)
                .max()
                .orElse(0);
        try {
            return answer.get(patience.toNanos() - waited, TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new DataRetrievalFailureException("Interrupted while waiting for the database", interrupt);
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof DataAccessException cause
                    ? cause
                    : new DataRetrievalFailureException("Could not read the durable calls", failure);
        } catch (TimeoutException late) {
            throw new QueryTimeoutException("The database has not answered for " + patience.toMillis() + " ms");
        }
    }

    private List<StoredCalls.FailedCall> list(String name, String after, int most) {
        // Given an equal time, PostgreSQL would walk the primary key instead, through the whole backlog.
        String failedAfter = database.dialect.isPostgres()
                ? "(execution_time, task_instance) > (?, ?)"
                : "execution_time = ? and task_instance > ?";
        return alongTheIndex(
                "select task_instance, consecutive_failures, last_failure, last_error from pool_calls"
                        + " where task_name = ? and " + failedAfter
                        + " order by task_name, execution_time, task_instance"
                        + database.dialect.getQueryLimitPart(most),
                (row, number) -> new StoredCalls.FailedCall(
                        row.getString(1),
                        name,
                        row.getInt(2),
                        database.dialect.getInstant(row, "last_failure"),
                        row.getString(4)),
                name,
                CallTable.NEVER,
                after);
    }

    private StoredCalls.Figures count(String name) {
        long backlog = count(name, "<");
        long failed = count(name, ">=");
        Instant now = Instant.now();
        List<Double> oldest = alongTheIndex(
                "select execution_time from pool_calls where task_name = ? and execution_time <= ? and picked = ?"
                        + " order by task_name, execution_time" + database.dialect.getQueryLimitPart(1),
                (row, number) -> Duration.between(database.dialect.getInstant(row, "execution_time"), now)
                                .toMillis()
                        / 1000.0,
                name,
                now,
                false);
        return new StoredCalls.Figures(
                backlog, oldest.isEmpty() ? 0 : oldest.get(0), failed, Math.max(backlog, failed) < MOST_COUNTED);
    }

    private long count(String name, String comparedToNever) {
        String rows = "select execution_time from pool_calls where task_name = ? and execution_time " + comparedToNever
                + " ?";
        long counted = alongTheIndex(
                        "select count(*) from (" + rows + " order by task_name, execution_time"
                                + database.dialect.getQueryLimitPart(MOST_COUNTED) + ") counted",
                        (row, number) -> row.getLong(1),
                        name,
                        CallTable.NEVER)
                .get(0);
        if (counted < MOST_COUNTED || !database.dialect.isPostgres()) {
            return counted;
        }
        Matcher estimate = PLANNED_ROWS.matcher(
                database.query("explain " + rows, (row, number) -> row.getString(1), name, CallTable.NEVER)
                        .get(0));
        return estimate.find() ? Math.max(counted, Long.parseLong(estimate.group(1))) : counted;
    }

    /** PostgreSQL would read and sort all matches when it expects few, as after a burst that its statistics have missed. */
    private <T> List<T> alongTheIndex(String sql, RowMapper<T> mapper, Object... values) {
        if (!database.dialect.isPostgres()) {
            return database.query(sql, mapper, values);
        }
        return database.inOneTransaction(connection -> {
            database.update(connection, "set local enable_sort = off");
            return database.query(connection, sql, mapper, values);
        });
    }
}
