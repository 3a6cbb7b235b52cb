package io.workerpool.spring.advice;

import java.lang.reflect.Method;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.util.ClassUtils;

/** Puts the interceptor on pooled methods. As an advisor it needs no AspectJ, and survives cycles of beans. */
final class PooledAdvisor extends StaticMethodMatcherPointcutAdvisor {

    private static final long serialVersionUID = 1;

    /**
     * After Spring Security's advisors, so that a denial reaches the caller. Before those of the lowest precedence,
     * such as transactions, caches and plain aspects, so that they run on the worker.
     */
    private static final int ORDER = 1000;

    PooledAdvisor(PooledInterceptor interceptor) {
        super(interceptor);
        setOrder(ORDER);
        setClassFilter(type -> Candidates.include(ClassUtils.getUserClass(type)));
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        return PooledMethod.find(method, targetClass).isPresent();
    }
}
