package io.workerpool.internal;

import static java.util.Objects.requireNonNull;

import io.workerpool.Task;
import io.workerpool.TaskInterceptor;
import io.workerpool.internal.outcome.Entries;
import io.workerpool.internal.outcome.TaskFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Turns what a user hands in into a queue entry, through the pool's interceptors if it has any. */
final class Interceptors {

    private final AtomicReference<@Nullable TaskInterceptor> all = new AtomicReference<>();

    void add(TaskInterceptor inner) {
        requireNonNull(inner, "interceptor");
        all.updateAndGet(outer -> outer == null ? inner : new Pair(outer, inner));
    }

    Object entryFor(Task task) {
        requireNonNull(task, "task");
        TaskInterceptor interceptor = all.get();
        return interceptor == null ? task : Entries.intercepted(task, apply(interceptor, task));
    }

    Object entryFor(Runnable task) {
        requireNonNull(task, "task");
        TaskInterceptor interceptor = all.get();
        if (interceptor == null) {
            // A future from shutdownNow() that is handed in again is a runnable like any other, not a task of ours.
            return task instanceof TaskFuture<?> ? Entries.intercepted(task, task::run) : task;
        }
        return Entries.intercepted(task, apply(interceptor, task::run));
    }

    void prepare(TaskFuture<?> future) {
        TaskInterceptor interceptor = all.get();
        if (interceptor != null) {
            future.intercept(body -> apply(interceptor, body));
        }
    }

    boolean callerMayWait() {
        TaskInterceptor interceptor = all.get();
        return interceptor == null || interceptor.mayWait();
    }

    private static Task apply(TaskInterceptor interceptor, Task task) {
        return requireNonNull(interceptor.intercept(task), "An interceptor returned null");
    }

    private record Pair(TaskInterceptor outer, TaskInterceptor inner) implements TaskInterceptor {

        @Override
        public Task intercept(Task task) {
            return outer.intercept(apply(inner, task));
        }

        @Override
        public boolean mayWait() {
            return outer.mayWait() && inner.mayWait();
        }
    }
}
