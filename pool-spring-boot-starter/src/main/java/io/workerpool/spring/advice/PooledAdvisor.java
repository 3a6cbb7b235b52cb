package io.workerpool.spring.advice;

import java.lang.reflect.Method;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.util.ClassUtils;

/** Puts the interceptor on pooled methods. As an advisor it needs no AspectJ, and survives cycles of beans. */
final class PooledAdvisor extends StaticMethodMatcherPointcutAdvisor {

    private static final long serialVersionUID = 1;

    PooledAdvisor(PooledInterceptor interceptor) {
        super(interceptor);
        // The AdviceArranger gives it its place. From here it seldom has to move.
        setOrder(HIGHEST_PRECEDENCE);
        setClassFilter(type -> Candidates.include(ClassUtils.getUserClass(type)));
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        return PooledMethod.find(method, targetClass).isPresent();
    }
}
