package io.workerpool.internal;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** A user's key, with the limit that came with it. */
final class JobKey {

    final int limit;
    final Integer hash;

    /** Null for a whole number, so that all their types are equal by value. */
    private final @Nullable Object value;

    private final long number;

    JobKey(Object key, int limit) {
        if (requireNonNull(key, "A task's key must not be null").getClass().isArray()) {
            throw new IllegalArgumentException(
                    "An array cannot be a key, as it equals no other. Use a list or a string");
        }
        boolean whole = key instanceof Long
                || key instanceof Integer
                || key instanceof Short
                || key instanceof Byte
                || (key instanceof BigInteger big && big.bitLength() < Long.SIZE);
        this.limit = limit;
        this.value = whole ? null : key;
        this.number = whole ? ((Number) key).longValue() : 0;
        this.hash = whole ? Long.hashCode(number) : key.hashCode();
    }

    boolean matches(JobKey other) {
        if (value == null || other.value == null) {
            return value == other.value && number == other.number;
        }
        try {
            return value == other.value || value.equals(other.value);
        } catch (Throwable failure) {
            throw new BrokenEquals(failure);
        }
    }

    /** Carries what a key's {@code equals} threw. */
    static final class BrokenEquals extends RuntimeException {

        private static final long serialVersionUID = 1;

        BrokenEquals(Throwable cause) {
            super(cause);
        }
    }
}
