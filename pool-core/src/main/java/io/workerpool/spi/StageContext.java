package io.workerpool.spi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The context that a thread had when it attached a stage to a pool's future. */
public interface StageContext {

    /**
     * Runs the stage's function in this context, on any thread, and then gives that thread its own context back.
     *
     * @param <T> the function's result
     * @param function what to run
     * @return what the function returned
     */
    <T extends @Nullable Object> T call(Supplier<T> function);
}
