package io.workerpool.spring.advice;

import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.Advised;
import org.springframework.util.ReflectionUtils;

/** How the calls of one method become tasks. */
interface Handover {

    /** Hands the call to the pool, and returns what its caller gets. */
    @Nullable
    Object submit(MethodInvocation call);

    /** Runs one attempt at the rest of the call, on the worker. */
    static @Nullable Object proceed(MethodInvocation call) throws Exception {
        ProxyMethodInvocation invocation = (ProxyMethodInvocation) call;
        try {
            // With no other advice, all that is left is the method, and proceeding changes nothing in the invocation.
            if (invocation.getProxy() instanceof Advised proxy && proxy.getAdvisorCount() == 1) {
                return invocation.proceed();
            }
            // An invocation remembers how far it got, so a second attempt on it would skip advice such as the
            // transaction.
            return invocation.invocableClone().proceed();
        } catch (Throwable failure) {
            ReflectionUtils.rethrowException(failure);
            throw new AssertionError("unreachable", failure);
        }
    }
}
