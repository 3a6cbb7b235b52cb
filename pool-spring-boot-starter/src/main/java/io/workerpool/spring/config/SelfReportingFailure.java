package io.workerpool.spring.config;

import io.workerpool.Task;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.util.ReflectionUtils;

/** Fails a task of a configured pool, and brings its own report for when the pool has counted the failure. */
public final class SelfReportingFailure extends RuntimeException {

    private static final long serialVersionUID = 1;
    private static final Log LOG = LogFactory.getLog("io.workerpool");

    private final transient Task report;

    /** Wraps {@code cause}. The pool's failure handler runs {@code report} and logs nothing itself. */
    public SelfReportingFailure(String message, Throwable cause, Task report) {
        super(message, cause, true, false);
        this.report = report;
    }

    static Consumer<Throwable> handlerFor(String pool) {
        return failure -> {
            if (failure instanceof SelfReportingFailure own) {
                own.report();
            } else {
                LOG.error("A task of pool '" + pool + "' failed", failure);
            }
        };
    }

    private void report() {
        try {
            report.run();
        } catch (Exception unreported) {
            // The pool logs both this and the task's failure.
            ReflectionUtils.rethrowRuntimeException(unreported);
        }
    }
}
