package io.workerpool.spring;

import io.workerpool.Pool;
import java.time.Duration;
import java.util.List;

/** The application's pools: those from its settings, and its own {@link Pool} beans. */
public interface Pools {

    /**
     * Returns the pool of that name, in any spelling: {@code order-events} and {@code orderEvents} are the same.
     *
     * @throws IllegalArgumentException if there is none, naming the known pools
     */
    Pool get(String name);

    /** Returns every pool, sorted by name. */
    List<Pool> all();

    /**
     * Waits until all pools are idle together, so that work which one pool hands to another is waited for too.
     *
     * @return false if a pool was still busy after {@code wait}
     * @throws InterruptedException if interrupted while waiting
     */
    boolean awaitIdle(Duration wait) throws InterruptedException;
}
