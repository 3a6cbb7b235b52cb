package io.workerpool.spring.advice;

import io.workerpool.Submitter;
import io.workerpool.spi.PoolHooks;
import io.workerpool.spring.contract.CallTracer;
import io.workerpool.spring.contract.CallerContext;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * For a method that returns nothing.
 *
 * @param hooks null for a pool of another implementation
 * @param keepsContext whether to take the context for a report at the call. A timeout needs that, since the method
 *     may never run or never throw. Other calls are spared the cost
 */
record VoidHandover(
        Route route,
        @Nullable PoolHooks hooks,
        MethodFailures failures,
        CallerContext context,
        CallTracer tracer,
        boolean keepsContext)
        implements Handover {

    @Override
    public @Nullable Object submit(MethodInvocation call) {
        add(route.submitterFor(call), taskFor(call));
        return null;
    }

    Handover afterCommit(CommitGate gate) {
        return call -> {
            Submitter submitter = route.submitterFor(call);
            VoidCall task = taskFor(call);
            gate.pass(
                    () -> add(submitter, task),
                    () -> {},
                    failure -> failures.reportUnstarted(failure, call.getArguments()));
            return null;
        };
    }

    private void add(Submitter submitter, VoidCall task) {
        task.startWaiting(tracer);
        submitter.addTask(task);
    }

    private VoidCall taskFor(MethodInvocation call) {
        VoidCall task = new VoidCall(call, this);
        if (keepsContext) {
            task.keepContext();
        }
        return task;
    }
}
