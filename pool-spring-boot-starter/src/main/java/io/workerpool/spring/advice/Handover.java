package io.workerpool.spring.advice;

import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.util.ReflectionUtils;

/** How the calls of one method become tasks. */
interface Handover {

    /** Hands the call to the pool, and returns what its caller gets. */
    @Nullable
    Object submit(MethodInvocation call);

    /** Runs one attempt at the rest of the call, on the worker. */
    static @Nullable Object proceed(MethodInvocation call) throws Exception {
        // An invocation remembers how far it got, so a second attempt on it would skip advice such as the transaction.
        MethodInvocation attempt = ((ProxyMethodInvocation) call).invocableClone();
        try {
            // Aspects find the call in a thread local, which so far is set on the caller only.
            return ExposeInvocationInterceptor.INSTANCE.invoke(attempt);
        } catch (Throwable failure) {
            ReflectionUtils.rethrowException(failure);
            throw new AssertionError("unreachable", failure);
        }
    }
}
