package io.workerpool.spring.advice;

import io.workerpool.spring.PooledFailureHandler;
import java.lang.reflect.Method;
import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;

/** Reports the failures of one {@code void} method. The log never gets its arguments, which may be secret. */
final class MethodFailures {

    private static final Log LOG = LogFactory.getLog("io.workerpool");

    private final Method method;
    private final String subject;
    private final ObjectProvider<PooledFailureHandler> handlers;

    MethodFailures(PooledMethod pooled, String pool, ObjectProvider<PooledFailureHandler> handlers) {
        this.method = pooled.method();
        this.subject = pooled.describe() + " on pool '" + pool + "'";
        this.handlers = handlers;
    }

    void reportFailed(Throwable failure, @Nullable Object[] arguments) {
        report(subject + " failed", failure, arguments);
    }

    void reportUnstarted(Throwable failure, @Nullable Object[] arguments) {
        report(subject + " was not run", failure, arguments);
    }

    private void report(String message, Throwable failure, @Nullable Object[] arguments) {
        if (!tellHandlers(failure, arguments)) {
            LOG.error(message, failure);
        }
    }

    /** Returns false if there is no handler, or if one threw. */
    private boolean tellHandlers(Throwable failure, @Nullable Object[] arguments) {
        try {
            List<PooledFailureHandler> all = handlers.orderedStream().toList();
            all.forEach(handler -> handler.handle(failure, method, arguments));
            return !all.isEmpty();
        } catch (Throwable handlerFailure) {
            LOG.error("The failure handler of " + subject + " threw", handlerFailure);
            return false;
        }
    }
}
