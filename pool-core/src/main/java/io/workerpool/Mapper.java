package io.workerpool;

import org.jspecify.annotations.Nullable;

/** The work that {@link Submitter#map} does on each item. */
@FunctionalInterface
public interface Mapper<T extends @Nullable Object, R extends @Nullable Object> {

    /**
     * Returns the item's result.
     *
     * @throws Exception to fail the whole stream
     */
    R apply(T item) throws Exception;
}
