package io.workerpool.spring.advice;

import io.workerpool.Task;
import io.workerpool.spring.PooledFailureHandler;
import io.workerpool.spring.config.CallerContext;
import io.workerpool.spring.config.SelfReportingFailure;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.aopalliance.intercept.MethodInvocation;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ObjectProvider;

/** Reports the failures of one {@code void} method. The log never gets its arguments, which may be secret. */
final class MethodFailures {

    private static final Log LOG = LogFactory.getLog("io.workerpool");

    private final Method method;
    private final String subject;
    private final boolean poolIsConfigured;
    private final ObjectProvider<PooledFailureHandler> handlers;
    private final CallerContext context;

    MethodFailures(
            PooledMethod pooled,
            String pool,
            boolean poolIsConfigured,
            ObjectProvider<PooledFailureHandler> handlers,
            CallerContext context) {
        this.method = pooled.method();
        this.subject = pooled.describe() + " on pool '" + pool + "'";
        this.poolIsConfigured = poolIsConfigured;
        this.handlers = handlers;
        this.context = context;
    }

    /** Called inside the failed task. Returns what it should throw, so that the pool counts it. */
    Throwable forThePool(Throwable failure, MethodInvocation call) {
        String message = subject + " failed";
        if (poolIsConfigured) {
            return new SelfReportingFailure(message, failure, inPresentContext(() -> report(message, failure, call)));
        }
        // An own pool has a handler of its own, which expects the failure as it was thrown and by default logs it.
        tellHandlers(failure, call);
        if (Arrays.stream(failure.getSuppressed()).noneMatch(Origin.class::isInstance)) {
            failure.addSuppressed(new Origin(message));
        }
        return failure;
    }

    void reportUnstarted(Throwable failure, MethodInvocation call) {
        report(subject + " was not run", failure, call);
    }

    private void report(String message, Throwable failure, MethodInvocation call) {
        if (!tellHandlers(failure, call)) {
            LOG.error(message, failure);
        }
    }

    /** Returns false if there is no handler, or if one threw. */
    private boolean tellHandlers(Throwable failure, MethodInvocation call) {
        try {
            List<PooledFailureHandler> all = handlers.orderedStream().toList();
            all.forEach(handler -> handler.handle(failure, method, call.getArguments()));
            return !all.isEmpty();
        } catch (Throwable handlerFailure) {
            LOG.error("The failure handler of " + subject + " threw", handlerFailure);
            return false;
        }
    }

    private Task inPresentContext(Task report) {
        try {
            return context.bind(report);
        } catch (RuntimeException brokenAccessor) {
            // The report matters more than its context.
            return report;
        }
    }

    /** Names the method in a stack trace that someone else prints. */
    private static final class Origin extends Exception {

        private static final long serialVersionUID = 1;

        Origin(String message) {
            super(message, null, false, false);
        }
    }
}
