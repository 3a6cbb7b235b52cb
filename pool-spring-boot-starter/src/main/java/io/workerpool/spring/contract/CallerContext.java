package io.workerpool.spring.contract;

import io.workerpool.Task;
import java.util.concurrent.Executor;

/** Takes the current thread's context for later use. The defaults are for an application that carries none. */
public interface CallerContext {

    /** Returns a task that runs in the present context. It must run on a worker, between that worker's tasks. */
    default Task bind(Task task) {
        return task;
    }

    /** Returns an executor that runs code in place, such that the tasks it submits get the present context. */
    default Executor keepForSubmissions() {
        return Runnable::run;
    }
}
