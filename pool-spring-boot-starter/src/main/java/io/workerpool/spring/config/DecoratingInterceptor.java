package io.workerpool.spring.config;

import io.workerpool.Task;
import io.workerpool.TaskInterceptor;
import io.workerpool.spring.support.DependentStages;
import org.springframework.core.task.TaskDecorator;

/** Applies a decorator to each of a pool's tasks. */
record DecoratingInterceptor(TaskDecorator decorator) implements TaskInterceptor {

    @Override
    public Task intercept(Task task) {
        return new DecoratedTask(task, decorator);
    }

    @Override
    public Task intercept(Task task, Object submitted) {
        // A stage is decorated on the worker, or the decorator could copy the completing thread's user.
        return DependentStages.includes(submitted) ? () -> intercept(task).run() : intercept(task);
    }
}
