package io.workerpool.spring.advice;

import io.workerpool.NamedTask;
import io.workerpool.spring.contract.CallTracer;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** One call as a pool's task: named after its method, and traced if there is a tracer. */
abstract class Call<T> implements NamedTask {

    final MethodInvocation invocation;
    private final Route route;

    // The pool orders the submission and the attempts, so this needs no lock.
    private CallTracer.@Nullable Trace trace;

    Call(MethodInvocation invocation, Route route) {
        this.invocation = invocation;
        this.route = route;
    }

    @Override
    public final String name() {
        return route.method();
    }

    /** Called just before the call goes to the pool. */
    final void startWaiting(CallTracer tracer) {
        trace = tracer.startWaiting(route.pool(), route.method(), 1);
    }

    final @Nullable T attempt() throws Exception {
        return trace == null ? proceed() : trace.attempt(this::proceed);
    }

    abstract @Nullable T proceed() throws Exception;
}
