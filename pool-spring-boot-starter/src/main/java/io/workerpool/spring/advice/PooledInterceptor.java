package io.workerpool.spring.advice;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Hands each call to its pool. All that a method's calls have in common is worked out on the first. */
final class PooledInterceptor implements MethodInterceptor {

    private final Handovers handovers;

    // By class too, since subclasses can send one inherited method to different pools. Two levels need no key object.
    private final Map<Class<?>, Map<Method, Handover>> known = new ConcurrentHashMap<>();

    PooledInterceptor(Handovers handovers) {
        this.handovers = handovers;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) {
        Method method = call.getMethod();
        Object target = call.getThis();
        Class<?> targetClass = target != null ? target.getClass() : method.getDeclaringClass();
        Map<Method, Handover> ofClass = known.get(targetClass);
        Handover handover = ofClass != null ? ofClass.get(method) : null;
        if (handover == null) {
            handover = addHandover(method, targetClass);
        }
        return handover.submit(call);
    }

    // Resolves outside the maps' locks: finding a pool can create beans, which may call pooled methods themselves.
    private Handover addHandover(Method method, Class<?> targetClass) {
        PooledMethod pooled = PooledMethod.find(method, targetClass).orElseThrow();
        MethodRules.check(pooled);
        Handover handover = handovers.of(pooled);
        known.computeIfAbsent(targetClass, unused -> new ConcurrentHashMap<>()).put(method, handover);
        return handover;
    }
}
