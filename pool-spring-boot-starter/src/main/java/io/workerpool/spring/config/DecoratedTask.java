package io.workerpool.spring.config;

import io.workerpool.Task;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.task.TaskDecorator;
import org.springframework.util.ReflectionUtils;

/**
 * A task inside a decorator. The task's failure stays its outcome, even if the decorator swallows or wraps it, because
 * its type decides about a retry.
 */
final class DecoratedTask implements Task {

    private final Task task;
    private final Runnable decorated;
    private @Nullable Throwable failure;
    private boolean reached;

    DecoratedTask(Task task, TaskDecorator decorator) {
        this.task = task;
        this.decorated = decorator.decorate(this::runInside);
    }

    @Override
    public void run() throws Exception {
        reached = false;
        try {
            decorated.run();
        } catch (RuntimeException thrown) {
            if (!reached || failure == null) {
                throw thrown;
            }
            if (NestedExceptionUtils.getMostSpecificCause(thrown)
                    != NestedExceptionUtils.getMostSpecificCause(failure)) {
                failure.addSuppressed(thrown);
            }
        }
        if (failure != null) {
            ReflectionUtils.rethrowException(failure);
        }
    }

    private void runInside() {
        reached = true;
        // The pool or a decorator may try again.
        failure = null;
        try {
            task.run();
        } catch (Throwable thrown) {
            failure = thrown;
            ReflectionUtils.rethrowRuntimeException(thrown);
        }
    }
}
