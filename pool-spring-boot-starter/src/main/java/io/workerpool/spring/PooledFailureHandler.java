package io.workerpool.spring;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * A bean of this type is told when a {@code void} {@link PooledAsync} method has failed for good or timed out, in place
 * of the log. It runs with the call's context and, if the method threw, inside the pool's decorators. For an {@code afterCommit}
 * call that could not be handed over, it runs on the caller's thread. A pool that has its own {@code onFailure} tells that instead.
 */
@FunctionalInterface
public interface PooledFailureHandler {

    /**
     * Handles one call's failure. What it throws is logged, along with the failure.
     *
     * @param failure what the method threw, its timeout or its refusal
     * @param method the method that was called
     * @param arguments the call's arguments
     */
    void handle(Throwable failure, Method method, @Nullable Object[] arguments);
}
