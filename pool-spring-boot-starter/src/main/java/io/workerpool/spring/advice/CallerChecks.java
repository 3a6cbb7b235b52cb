package io.workerpool.spring.advice;

import io.workerpool.spring.support.NamedTypes;
import java.lang.reflect.Method;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.Advisor;
import org.springframework.aop.MethodMatcher;
import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.support.ComposablePointcut;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.MethodMatchers;
import org.springframework.aop.support.Pointcuts;
import org.springframework.util.ClassUtils;

/** The advice that judges a call and not its run, and so stays on the caller: pre-authorization and validation. */
final class CallerChecks {

    private static final NamedTypes CHECKS = new NamedTypes(
            "org.springframework.validation.beanvalidation.MethodValidationInterceptor",
            "org.springframework.security.authorization.method.AuthorizationManagerBeforeMethodInterceptor",
            "org.springframework.security.authorization.method.PreFilterAuthorizationMethodInterceptor");

    private CallerChecks() {}

    static boolean include(Advisor advisor) {
        return advisor instanceof PointcutAdvisor matching
                && advisor.getAdvice() instanceof MethodInterceptor
                && (CHECKS.includes(advisor.getAdvice()) || isPreAuthorization(matching));
    }

    /** A stored call was checked when it was made, and its worker has no user to check. */
    static Part forPooledMethods(Advisor check, MethodMatcher pooled) {
        MethodInterceptor interceptor = (MethodInterceptor) check.getAdvice();
        MethodInterceptor unlessStored = call -> Replay.includes(call) ? call.proceed() : interceptor.invoke(call);
        return new Part(narrow(check, pooled), unlessStored, true);
    }

    static Part forOtherMethods(Advisor check, MethodMatcher pooled) {
        return new Part(narrow(check, MethodMatchers.negate(pooled)), check.getAdvice(), false);
    }

    private static Pointcut narrow(Advisor check, MethodMatcher methods) {
        return new ComposablePointcut(((PointcutAdvisor) check).getPointcut()).intersection(methods);
    }

    /**
     * {@code @EnableMethodSecurity} wraps all its interceptors in one class, and lets users shift their orders. So only
     * the annotations that one reacts to tell what it does.
     */
    private static boolean isPreAuthorization(PointcutAdvisor advisor) {
        return advisor.getAdvice().getClass().getName().startsWith("org.springframework.security.")
                && matches(advisor, "checkedBefore")
                && !matches(advisor, "checkedAfter");
    }

    private static boolean matches(PointcutAdvisor advisor, String sample) {
        Method method = ClassUtils.getMethod(SecuredSamples.class, sample);
        return Pointcuts.matches(advisor.getPointcut(), method, SecuredSamples.class);
    }

    /** A check, narrowed to a bean's pooled methods or to its others. */
    static final class Part extends DefaultPointcutAdvisor {

        private static final long serialVersionUID = 1;

        private final boolean forPooledMethods;

        private Part(Pointcut pointcut, Advice advice, boolean forPooledMethods) {
            super(pointcut, advice);
            this.forPooledMethods = forPooledMethods;
        }

        boolean isForPooledMethods() {
            return forPooledMethods;
        }
    }
}
