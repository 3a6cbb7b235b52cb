package io.workerpool.spring.advice;

import io.workerpool.ReportingTask;
import io.workerpool.Task;
import io.workerpool.spring.contract.CallerContext;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** A call of a {@code void} method. The pool reports a failure after the task's context is gone, so this keeps it. */
final class VoidCall extends Call<Void> implements ReportingTask {

    private final MethodFailures failures;
    private final CallerContext context;

    // The pool orders the submission, the attempts and the report, so these need no lock.
    private @Nullable Task reportInContext;
    private @Nullable Throwable lastFailure;

    VoidCall(MethodInvocation call, Route route, MethodFailures failures, CallerContext context) {
        super(call, route);
        this.failures = failures;
        this.context = context;
    }

    @Override
    public void run() throws Exception {
        attempt();
    }

    @Override
    @Nullable
    Void proceed() throws Exception {
        try {
            Handover.proceed(invocation);
            return null;
        } catch (Throwable failure) {
            keepContext();
            throw failure;
        }
    }

    /** Makes the report use the present thread's context. */
    void keepContext() {
        try {
            reportInContext = context.bind(this::reportLastFailure);
        } catch (RuntimeException brokenAccessor) {
            // The report matters more than its context.
            reportInContext = null;
        }
    }

    @Override
    public void report(Throwable failure) {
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
            failures.reportFailed(failure, invocation.getArguments());
        }
    }
}
