package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.math.BigDecimal;
import java.time.Duration;

/** A limit on a wait, in nanoseconds. It subtracts instead of adding, so no limit is large enough to overflow. */
record Deadline(long start, long limit) {

    /** The limit of a wait that has none. */
    static final long UNLIMITED = Long.MAX_VALUE;

    static Deadline after(long nanos) {
        return new Deadline(System.nanoTime(), Math.max(nanos, 0));
    }

    static Deadline after(Duration limit) {
        return after(NANOSECONDS.convert(limit));
    }

    /** Writes a time as people do: 250ms, 1.5s. */
    static String describe(long nanos) {
        long millis = NANOSECONDS.toMillis(nanos);
        return millis < 1000
                ? millis + "ms"
                : BigDecimal.valueOf(millis / 100, 1).stripTrailingZeros().toPlainString() + "s";
    }

    long elapsed() {
        return System.nanoTime() - start;
    }

    long remaining() {
        return limit == UNLIMITED ? UNLIMITED : limit - elapsed();
    }

    boolean hasPassed() {
        return remaining() <= 0;
    }
}
