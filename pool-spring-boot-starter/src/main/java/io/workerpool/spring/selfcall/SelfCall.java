package io.workerpool.spring.selfcall;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * A call of a pooled method on the bean itself, and not on its proxy.
 *
 * @param callee the pooled method
 * @param location the calling method and its line, as a stack trace shows them
 * @param entryPoint the bean's method that leads to the call, or null if that is the calling method
 * @param pooledCaller the pooled method that the call is written in or is reached from, if any
 * @param deferred whether the call is in a lambda or an object that another thread may run
 */
public record SelfCall(
        Method callee,
        String location,
        @Nullable String entryPoint,
        @Nullable Method pooledCaller,
        boolean deferred) {}
