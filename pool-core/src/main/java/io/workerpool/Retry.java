package io.workerpool;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How often a failing task is tried, and how long it waits in between. It is immutable. What it does not set is the
 * pool's, or else the default: delays from 1 second up to 1 minute, for every failure that can be retried.
 */
public final class Retry {

    private static final Backoff DEFAULT_BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));

    private record Backoff(Duration first, Duration longest) {}

    private final int attempts;
    private final @Nullable Backoff backoff;
    private final @Nullable Predicate<? super Throwable> condition;

    private Retry(int attempts, @Nullable Backoff backoff, @Nullable Predicate<? super Throwable> condition) {
        this.attempts = attempts;
        this.backoff = backoff;
        this.condition = condition;
    }

    /**
     * Tries a task at most that many times in all, so 1 means no retry.
     *
     * @param attempts at least 1
     * @return a retry that sets only the attempts
     */
    public static Retry attempts(int attempts) {
        if (attempts < 1) {
            throw new IllegalArgumentException("attempts must be at least 1, but was " + attempts);
        }
        return new Retry(attempts, null, null);
    }

    /**
     * Sets the delays, which double from {@code first} up to {@code longest}. Each is cut by up to a quarter.
     *
     * @param first the delay after the first attempt, zero or longer
     * @param longest the longest delay, at least {@code first}
     * @return a copy with those delays
     */
    public Retry withBackoff(Duration first, Duration longest) {
        if (first.isNegative() || longest.compareTo(first) < 0) {
            throw new IllegalArgumentException(
                    "The first delay must be zero or more and at most the longest, but they were " + first + " and "
                            + longest);
        }
        return new Retry(attempts, new Backoff(first, longest), condition);
    }

    /**
     * Retries only the failures that pass the test. An error, a cancellation or an interrupt is never retried.
     *
     * @param condition true for a failure that is worth another attempt
     * @return a copy with that condition
     */
    public Retry onlyIf(Predicate<? super Throwable> condition) {
        return new Retry(attempts, backoff, requireNonNull(condition, "condition"));
    }

    /**
     * {@return this retry, with what it does not set taken from {@code other}}
     *
     * @param other where the missing parts come from
     */
    public Retry orElse(Retry other) {
        return new Retry(
                attempts, backoff == null ? other.backoff : backoff, condition == null ? other.condition : condition);
    }

    /** {@return the most attempts in all} */
    public int maxAttempts() {
        return attempts;
    }

    /**
     * Tells whether another attempt follows when attempt number {@code attempt}, from 1, ends in that failure.
     *
     * @param attempt the attempt that has ended
     * @param failure what the task threw, or its timeout
     * @return true if the task is to be tried again
     */
    public boolean follows(int attempt, Throwable failure) {
        return attempt < attempts
                && !(failure instanceof Error
                        || failure instanceof CancellationException
                        || failure instanceof InterruptedException)
                && (condition == null || condition.test(failure));
    }

    /**
     * Draws the delay after attempt number {@code attempt}, from 1.
     *
     * @param attempt the attempt that has ended
     * @return the time until the next attempt
     */
    public Duration delayAfter(int attempt) {
        Backoff delays = delays();
        double doubled = Math.scalb((double) NANOSECONDS.convert(delays.first), attempt - 1);
        double capped = Math.min(doubled, (double) NANOSECONDS.convert(delays.longest));
        return Duration.ofNanos((long) (capped * ThreadLocalRandom.current().nextDouble(0.75, 1)));
    }

    void describeIn(Map<String, Object> settings) {
        settings.put("retry.attempts", attempts);
        settings.put("retry.delay", delays().first);
        settings.put("retry.max-delay", delays().longest);
    }

    private Backoff delays() {
        return backoff == null ? DEFAULT_BACKOFF : backoff;
    }
}
