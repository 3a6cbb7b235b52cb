package io.workerpool.spring;

import io.workerpool.Task;
import org.jspecify.annotations.Nullable;

/**
 * The {@linkplain PooledAsync#durable durable} call that a method is running. A call can run more than once, so a
 * method whose effect must happen once records the id along with that effect.
 *
 * @param id the same for every attempt, on every instance
 * @param attempt from 1. It starts again when an operator retries a failed call
 */
public record DurableCall(String id, int attempt) {

    private static final ThreadLocal<@Nullable DurableCall> CURRENT = new ThreadLocal<>();

    /**
     * {@return the call that this thread is running}
     *
     * @throws IllegalStateException if there is none
     */
    public static DurableCall current() {
        DurableCall call = CURRENT.get();
        if (call == null) {
            throw new IllegalStateException("This thread is not running a durable call");
        }
        return call;
    }

    /**
     * Runs {@code task} with this as the {@link #current()} call, as a unit test of a durable method would.
     *
     * @param task the work to do
     * @throws Exception what the task throws
     */
    public void run(Task task) throws Exception {
        DurableCall outer = CURRENT.get();
        CURRENT.set(this);
        try {
            task.run();
        } finally {
            CURRENT.set(outer);
        }
    }
}
