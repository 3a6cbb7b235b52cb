package io.workerpool.spring.config;

import io.workerpool.Task;
import java.lang.reflect.UndeclaredThrowableException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskDecorator;
import org.springframework.util.ReflectionUtils;

/** A task inside a decorator. The task's failure stays its outcome, even if the decorator swallows it. */
final class DecoratedTask implements Task {

    private final Task task;
    private final Runnable decorated;
    private @Nullable Throwable failure;

    DecoratedTask(Task task, TaskDecorator decorator) {
        this.task = task;
        this.decorated = decorator.decorate(this::runInside);
    }

    @Override
    public void run() throws Exception {
        try {
            decorated.run();
        } catch (UndeclaredThrowableException wrapped) {
            if (wrapped.getCause() != failure || failure == null) {
                throw wrapped;
            }
        }
        if (failure != null) {
            ReflectionUtils.rethrowException(failure);
        }
    }

    private void runInside() {
        // A decorator may try again.
        failure = null;
        try {
            task.run();
        } catch (Throwable thrown) {
            failure = thrown;
            ReflectionUtils.rethrowRuntimeException(thrown);
        }
    }
}
