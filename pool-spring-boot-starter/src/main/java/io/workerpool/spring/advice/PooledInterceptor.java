package io.workerpool.spring.advice;

import static java.util.Objects.requireNonNull;

import io.workerpool.Submitter;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Hands each call to its pool. All that a method's calls have in common is worked out on the first. */
final class PooledInterceptor implements MethodInterceptor {

    private record Route(Submitter submitter, Handover handover) {}

    private final PoolResolver resolver;

    // By class too, since subclasses can send one inherited method to different pools. Two levels need no key object.
    private final Map<Class<?>, Map<Method, Route>> routes = new ConcurrentHashMap<>();

    PooledInterceptor(PoolResolver resolver) {
        this.resolver = resolver;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) {
        Method method = call.getMethod();
        Object target = call.getThis();
        Class<?> targetClass = target != null ? target.getClass() : method.getDeclaringClass();
        Map<Method, Route> ofClass = routes.get(targetClass);
        Route route = ofClass != null ? ofClass.get(method) : null;
        if (route == null) {
            route = addRoute(method, targetClass);
        }
        return route.handover().submit(route.submitter(), call);
    }

    // Resolves outside the maps' locks: finding a pool can create beans, which may call pooled methods themselves.
    private Route addRoute(Method method, Class<?> targetClass) {
        PooledMethod pooled = PooledMethod.find(method, targetClass).orElseThrow();
        MethodRules.check(pooled);
        Handover handover = Handover.forReturnType(pooled.method().getReturnType());
        Route route = new Route(resolver.submitterFor(pooled), requireNonNull(handover));
        routes.computeIfAbsent(targetClass, unused -> new ConcurrentHashMap<>()).put(method, route);
        return route;
    }
}
