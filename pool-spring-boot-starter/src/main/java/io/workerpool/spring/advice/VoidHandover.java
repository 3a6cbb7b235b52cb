package io.workerpool.spring.advice;

import io.workerpool.Submitter;
import io.workerpool.spring.config.CallerContext;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * For a method that returns nothing.
 *
 * @param keepsContext whether to take the context for a report at the call. A timeout needs that, since the method
 *     may never run or never throw. Other calls are spared the cost
 */
record VoidHandover(Route route, MethodFailures failures, CallerContext context, boolean keepsContext)
        implements Handover {

    @Override
    public @Nullable Object submit(MethodInvocation call) {
        route.submitterFor(call).addTask(taskFor(call));
        return null;
    }

    Handover afterCommit(CommitGate gate) {
        return call -> {
            Submitter submitter = route.submitterFor(call);
            VoidCall task = taskFor(call);
            gate.pass(() -> submitter.addTask(task), () -> {}, failure -> failures.reportUnstarted(failure, call));
            return null;
        };
    }

    private VoidCall taskFor(MethodInvocation call) {
        VoidCall task = new VoidCall(call, failures, context);
        if (keepsContext) {
            task.keepContext();
        }
        return task;
    }
}
