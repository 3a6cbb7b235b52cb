package io.workerpool.spring.advice;

import io.workerpool.ReportingTask;
import io.workerpool.Task;
import io.workerpool.spi.PoolHooks;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * A call of a {@code void} method. It reports its last failure itself, inside the pool's decorators. The pool reports
 * the rest, such as a queue timeout, after the task's context is gone, so for those this keeps the context.
 */
final class VoidCall extends Call<Void> implements ReportingTask {

    private final VoidHandover method;

    // The pool orders the submission, the attempts and the report, so these need no lock.
    private @Nullable Task reportInContext;
    private @Nullable Throwable lastFailure;
    private boolean reported;

    VoidCall(MethodInvocation call, VoidHandover method) {
        super(call, method.route());
        this.method = method;
    }

    @Override
    public void run() throws Exception {
        attempt();
    }

    @Override
    @Nullable
    Void proceed() throws Exception {
        reported = false;
        try {
            Handover.proceed(invocation);
            return null;
        } catch (Throwable failure) {
            PoolHooks hooks = method.hooks();
            lastFailure = hooks == null ? null : hooks.finalFailure(failure);
            if (lastFailure == null) {
                keepContext();
            } else {
                // The method may have left the flag set, which would make a handler's or an appender's I/O fail.
                Thread.interrupted();
                reported = true;
                reportLastFailure();
            }
            throw failure;
        }
    }

    /** Makes the report use the present thread's context. */
    void keepContext() {
        try {
            reportInContext = method.context().bind(this::reportLastFailure);
        } catch (RuntimeException brokenAccessor) {
            // The report matters more than its context.
            reportInContext = null;
        }
    }

    @Override
    public void report(Throwable failure) {
        if (reported) {
            return;
        }
        lastFailure = failure;
        try {
            if (reportInContext != null) {
                reportInContext.run();
            }
        } catch (Exception brokenAccessor) {
            if (brokenAccessor != failure) {
                failure.addSuppressed(brokenAccessor);
            }
        }
        reportLastFailure();
    }

    /** Reports at most once, so that it can be tried first in the context and then without. */
    private void reportLastFailure() {
        Throwable failure = lastFailure;
        lastFailure = null;
        if (failure != null) {
            method.failures().reportFailed(failure, invocation.getArguments());
        }
    }
}
