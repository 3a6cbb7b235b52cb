package io.workerpool;

import org.jspecify.annotations.Nullable;

/**
 * The work that {@link Submitter#map} does on each item.
 *
 * @param <T> the type of the items
 * @param <R> the type of the results
 */
@FunctionalInterface
public interface Mapper<T extends @Nullable Object, R extends @Nullable Object> {

    /**
     * {@return the item's result}
     *
     * @param item one item of the stream
     * @throws Exception to fail the whole stream
     */
    R apply(T item) throws Exception;
}
