package io.workerpool.spring.contract;

import io.workerpool.Pool;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Shows annotated calls in traces, for the advice, which knows no tracing library. */
@FunctionalInterface
public interface CallTracer {

    /** For an application with no tracer. */
    CallTracer NONE = (pool, method, firstAttempt) -> null;

    /** Called as a call goes to its pool. Returns null if there is no tracer. */
    @Nullable
    Trace startWaiting(Pool pool, String method, int firstAttempt);

    /** One call's part in a trace. It holds nothing open between attempts, so a call that never runs can drop it. */
    interface Trace {

        /** Runs one attempt in a span, on the worker and in the task's context. */
        <T> @Nullable T attempt(Callable<@Nullable T> body) throws Exception;
    }
}
