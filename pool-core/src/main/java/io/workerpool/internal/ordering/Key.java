package io.workerpool.internal.ordering;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A user's key, with the limit that came with it. It keeps the first hash code, so that a key that is changed later can
 * still be let go of.
 */
public final class Key {

    final int limit;

    private final Object value;
    private final int hash;

    public Key(Object value, int limit) {
        if (requireNonNull(value, "A task's key must not be null").getClass().isArray()) {
            throw new IllegalArgumentException(
                    "An array cannot be a key, as it equals no other. Use a list or a string");
        }
        this.limit = limit;
        this.value = value;
        this.hash = value.hashCode();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key && (value == key.value || value.equals(key.value));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
