package io.workerpool.property;

import io.workerpool.Priority;
import io.workerpool.Retry;
import io.workerpool.Submitter;
import java.time.Duration;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** The view through which a task is handed in. A null key and a timeout of zero mean none. */
record Options(Key key, Priority priority, Duration queueTimeout, Duration runTimeout, int attempts) {

    private static final Duration NONE = Duration.ZERO;

    /** About as long as a task lingers, so that it races with the task's start and its end. */
    private static final Duration SHORT = Duration.ofNanos(50_000);

    private static final Duration NEVER_REACHED = Duration.ofHours(1);

    static final Options PLAIN = new Options(null, Priority.NORMAL, NONE, NONE, 1);

    static Arbitrary<Options> any() {
        Arbitrary<Duration> timeouts = Arbitraries.of(NONE, NONE, NONE, NONE, SHORT, NEVER_REACHED);
        return Combinators.combine(
                        Arbitraries.of(Key.class).injectNull(0.5),
                        Arbitraries.of(Priority.NORMAL, Priority.NORMAL, Priority.HIGH, Priority.LOW),
                        timeouts,
                        timeouts,
                        Arbitraries.of(1, 1, 1, 2, 3))
                .as(Options::new);
    }

    Submitter viewOf(Submitter pool) {
        if (equals(PLAIN)) {
            return pool;
        }
        return (key == null ? pool : pool.withKey(key.value(), key.limit))
                .withPriority(priority)
                .withQueueTimeout(queueTimeout)
                .withRunTimeout(runTimeout)
                .withRetry(Retry.attempts(attempts).withBackoff(Duration.ofNanos(20_000), SHORT));
    }

    /** Returns what is left of these for {@code execute}. */
    Options forRunnable() {
        return new Options(key, priority, NONE, runTimeout, 1);
    }

    /** A parent could never join a child behind its own key, and one that timed out would go on in its place. */
    Options forChild() {
        return new Options(null, priority, NONE, NONE, attempts);
    }

    boolean mayExpireWaiting() {
        return queueTimeout.equals(SHORT);
    }

    boolean mayOverrun() {
        return runTimeout.equals(SHORT);
    }

    @Override
    public String toString() {
        return equals(PLAIN) ? "plain" : key + "," + priority + "," + queueTimeout + "," + runTimeout + "," + attempts;
    }
}
