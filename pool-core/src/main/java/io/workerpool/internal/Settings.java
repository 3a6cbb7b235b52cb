package io.workerpool.internal;

import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the builder collected and checked. Null stands for the default. */
public record Settings(
        String name,
        int capacity,
        int queueCapacity,
        int minWorkers,
        Duration idleTimeout,
        @Nullable Duration submitTimeout,
        @Nullable Consumer<Throwable> onFailure,
        @Nullable ThreadFactory threadFactory) {}
