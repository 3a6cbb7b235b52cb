package io.workerpool.internal;

import static java.util.Objects.requireNonNull;

import io.workerpool.Task;
import io.workerpool.TaskInterceptor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A pool's interceptors, as one. */
final class Interceptors {

    private final AtomicReference<@Nullable TaskInterceptor> all = new AtomicReference<>();

    void add(TaskInterceptor inner) {
        requireNonNull(inner, "interceptor");
        all.updateAndGet(outer -> outer == null ? inner : new Pair(outer, inner));
    }

    boolean isEmpty() {
        return all.get() == null;
    }

    Task apply(Task body, Object submitted) {
        TaskInterceptor interceptor = all.get();
        return interceptor == null ? body : apply(interceptor, body, submitted);
    }

    boolean callerMayWait() {
        TaskInterceptor interceptor = all.get();
        return interceptor == null || interceptor.mayWait();
    }

    private static Task apply(TaskInterceptor interceptor, Task body, Object submitted) {
        return requireNonNull(interceptor.intercept(body, submitted), "An interceptor returned null");
    }

    private record Pair(TaskInterceptor outer, TaskInterceptor inner) implements TaskInterceptor {

        @Override
        public Task intercept(Task task) {
            return intercept(task, task);
        }

        @Override
        public Task intercept(Task task, Object submitted) {
            return apply(outer, apply(inner, task, submitted), submitted);
        }

        @Override
        public boolean mayWait() {
            return outer.mayWait() && inner.mayWait();
        }
    }
}
