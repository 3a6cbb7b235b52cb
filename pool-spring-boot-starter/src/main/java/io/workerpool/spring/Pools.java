package io.workerpool.spring;

import io.workerpool.Pool;
import java.time.Duration;
import java.util.List;
import org.springframework.core.task.TaskDecorator;

/** The application's pools: those from its settings, and its own {@link Pool} beans. */
public interface Pools {

    /**
     * {@return the pool of that name, in any spelling: {@code order-events} and {@code orderEvents} are the same}
     *
     * @param name the pool's name
     * @throws IllegalArgumentException if there is none, naming the known pools
     */
    Pool get(String name);

    /** {@return every pool, sorted by name} */
    List<Pool> all();

    /**
     * Applies {@code decorator} to every task submitted to that pool from now on. The decorated task runs inside the
     * submitter's context, and the first decorator added runs outermost.
     *
     * @param name the pool's name
     * @param decorator what wraps each task
     * @throws IllegalArgumentException if there is no such pool
     */
    void decorate(String name, TaskDecorator decorator);

    /**
     * Waits until all pools are idle together, so that work which one pool hands to another is waited for too.
     *
     * @param wait the longest time to wait
     * @return false if a pool was still busy after {@code wait}
     * @throws InterruptedException if interrupted while waiting
     */
    boolean awaitIdle(Duration wait) throws InterruptedException;
}
