package io.workerpool.spring.advice;

import io.workerpool.Priority;
import io.workerpool.spring.PooledAsync;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.aopalliance.aop.Advice;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;

/** What a method must be like to be pooled. Left alone, most of these mistakes would run it on the caller. */
final class MethodRules {

    private static final Set<Class<?>> RETURN_TYPES =
            Set.of(void.class, Future.class, CompletionStage.class, CompletableFuture.class);

    /** With aspects, these are the beans that Spring's proxy creator passes over. */
    private static final List<Class<?>> PARTS_OF_AOP =
            List.of(Advice.class, Pointcut.class, Advisor.class, AopInfrastructureBean.class);

    private MethodRules() {}

    static void check(PooledMethod pooled) {
        // First, since opening a Kotlin function, which is final by default, would not help.
        if (isSuspending(pooled.method())) {
            throw pooled.mistake(
                    "is a Kotlin suspend function, which would leave its worker at the first suspension",
                    "Remove suspend, and return Unit or CompletableFuture. To keep the function as it is, move"
                            + " @PooledAsync to the functions that should be pooled.");
        }
        checkInterceptable(pooled);
        Method method = pooled.method();
        if (pooled.isDurable()) {
            checkDurable(pooled);
        }
        if (!RETURN_TYPES.contains(method.getReturnType())) {
            throw pooled.mistake(
                    "returns " + method.getReturnType().getSimpleName(),
                    "Return void, Future, CompletionStage or CompletableFuture. To keep the method on the caller, move"
                            + " @PooledAsync to the methods that should be pooled.");
        }
        if (AnnotatedElementUtils.hasAnnotation(method, Async.class)
                || AnnotatedElementUtils.hasAnnotation(pooled.beanClass(), Async.class)) {
            throw pooled.mistake("is also @Async", "Remove one of the two from the method or its type.");
        }
        if (needsCallersTransaction(method)) {
            throw pooled.mistake(
                    "is @Transactional with the propagation MANDATORY, but a transaction never goes to the worker",
                    "Give the method the propagation REQUIRED, so that it has a transaction of its own. To run it only"
                            + " if the caller's commits, set afterCommit = true.");
        }
        ParameterRules.check(pooled);
    }

    /** As in Spring, the method's annotation wins over its class's, and Spring's own over Jakarta's. */
    private static boolean needsCallersTransaction(Method method) {
        return Stream.<AnnotatedElement>of(method, method.getDeclaringClass())
                .map(element -> MergedAnnotations.from(element, SearchStrategy.TYPE_HIERARCHY))
                .flatMap(annotations -> Stream.of(
                        annotations
                                .get("org.springframework.transaction.annotation.Transactional")
                                .getValue("propagation"),
                        annotations.get("jakarta.transaction.Transactional").getValue("value")))
                .flatMap(Optional::stream)
                .findFirst()
                .filter(propagation -> propagation.toString().equals("MANDATORY"))
                .isPresent();
    }

    private static boolean isSuspending(Method method) {
        Class<?>[] parameters = method.getParameterTypes();
        return parameters.length > 0
                && parameters[parameters.length - 1].getName().equals("kotlin.coroutines.Continuation");
    }

    private static void checkDurable(PooledMethod pooled) {
        Class<?> returned = pooled.method().getReturnType();
        if (returned != void.class) {
            throw pooled.mistake(
                    "is durable and returns " + returned.getSimpleName(),
                    "Return void: the call may run on another instance, when its caller is gone.");
        }
        PooledAsync annotation = pooled.annotation();
        refuseLocal(pooled, "key", !annotation.key().isEmpty() || annotation.keyLimit() != 1);
        refuseLocal(pooled, "priority", annotation.priority() != Priority.NORMAL);
        refuseLocal(pooled, "queueTimeout", !annotation.queueTimeout().isEmpty());
        refuseCheckAfterRun(pooled, "PostAuthorize");
        refuseCheckAfterRun(pooled, "PostFilter");
    }

    private static void refuseCheckAfterRun(PooledMethod pooled, String annotation) {
        boolean isPresent = Stream.<AnnotatedElement>of(pooled.method(), pooled.beanClass())
                .map(element -> MergedAnnotations.from(element, SearchStrategy.TYPE_HIERARCHY))
                .anyMatch(found -> found.isPresent("org.springframework.security.access.prepost." + annotation));
        if (isPresent) {
            throw pooled.mistake(
                    "is durable and has @" + annotation + ", which is checked on the worker, where a stored call has"
                            + " no user",
                    "Remove @" + annotation + " from the method or its type. Use @PreAuthorize or @PreFilter, which"
                            + " are checked on the caller.");
        }
    }

    private static void refuseLocal(PooledMethod pooled, String attribute, boolean isSet) {
        if (isSet) {
            throw pooled.mistake(
                    "is durable and has a " + attribute + ", which cannot hold across instances",
                    "Remove " + attribute + " or durable from the annotation.");
        }
    }

    private static void checkInterceptable(PooledMethod pooled) {
        Class<?> beanClass = pooled.beanClass();
        int modifiers = pooled.method().getModifiers();
        if (Modifier.isStatic(modifiers)) {
            throw unreachable(pooled, "is static", "Make it an instance method, and call it from another bean.");
        }
        if (Modifier.isPrivate(modifiers)) {
            throw unreachable(pooled, "is private", "Make it public, and call it from another bean.");
        }
        // These are final by nature, and Spring proxies them through their interfaces.
        if (Proxy.isProxyClass(beanClass) || ClassUtils.isLambdaClass(beanClass)) {
            return;
        }
        if (isNeverProxied(beanClass)) {
            throw unreachable(
                    pooled,
                    "is in an aspect or another part of Spring AOP",
                    "Move it to an ordinary bean, and call that bean from here.");
        }
        if (Modifier.isFinal(modifiers)) {
            throw unreachable(pooled, "is final", "Remove final from the method.");
        }
        if (Modifier.isFinal(beanClass.getModifiers())) {
            throw unreachable(pooled, "is in a final class", "Make the bean an ordinary class that is not final.");
        }
        boolean packagePrivate = !Modifier.isPublic(modifiers) && !Modifier.isProtected(modifiers);
        if (packagePrivate
                && !pooled.method().getDeclaringClass().getPackageName().equals(beanClass.getPackageName())) {
            throw unreachable(pooled, "is package-private in another package than the bean", "Make it public.");
        }
    }

    private static boolean isNeverProxied(Class<?> beanClass) {
        return PARTS_OF_AOP.stream().anyMatch(part -> part.isAssignableFrom(beanClass))
                || MergedAnnotations.from(beanClass, SearchStrategy.TYPE_HIERARCHY)
                        .isPresent("org.aspectj.lang.annotation.Aspect");
    }

    private static RuntimeException unreachable(PooledMethod pooled, String reason, String remedy) {
        return pooled.mistake(reason + ", so Spring's proxy cannot intercept it", remedy);
    }
}
