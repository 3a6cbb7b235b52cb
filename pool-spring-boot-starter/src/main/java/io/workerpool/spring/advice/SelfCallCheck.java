package io.workerpool.spring.advice;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.workerpool.spring.PooledAsync;
import io.workerpool.spring.selfcall.SelfCall;
import io.workerpool.spring.selfcall.SelfCalls;
import io.workerpool.spring.settings.Names;
import io.workerpool.spring.support.PoolSetupException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.annotation.AnnotationUtils;

/** Refuses a bean's calls to its own pooled methods, apart from those that lose nothing by bypassing the proxy. */
final class SelfCallCheck {

    private final List<PooledMethod> methods;
    private final List<SelfCall> calls;

    private SelfCallCheck(List<PooledMethod> methods, List<SelfCall> calls) {
        this.methods = methods;
        this.calls = calls;
    }

    /** Reads the class files of a class with these pooled methods, of which there is at least one. */
    static SelfCallCheck of(List<PooledMethod> methods) {
        Class<?> beanClass = methods.get(0).beanClass();
        // An interface is only a bean's declared type, and a JDK proxy has no code of its own.
        if (beanClass.isInterface() || Proxy.isProxyClass(beanClass)) {
            return new SelfCallCheck(methods, List.of());
        }
        SelfCalls result = search(beanClass, methods);
        if (!result.unread().isEmpty()) {
            LogFactory.getLog(SelfCallCheck.class)
                    .warn("Could not check all of " + beanClass.getName() + " for calls to its own @PooledAsync"
                            + " methods, which would bypass their pool. Not read: " + String.join(", ", result.unread())
                            + ". If a class was compiled for a new Java version, upgrade the org.ow2.asm libraries.");
        }
        return new SelfCallCheck(methods, result.found());
    }

    /** Refuses the calls that are wrong whichever pools the names turn out to mean. */
    void checkWithoutPools() {
        check((caller, callee) -> true);
    }

    void checkWithPools(RouteResolver resolver) {
        check((caller, callee) ->
                resolver.routeOf(caller).pool().equals(resolver.routeOf(callee).pool()));
    }

    /** The build does not know the settings, so two methods must name their pool alike. */
    void checkAheadOfTime() {
        check((caller, callee) -> Names.same(poolName(caller), poolName(callee)));
    }

    private void check(BiPredicate<PooledMethod, PooledMethod> samePool) {
        List<SelfCall> refused =
                calls.stream().filter(call -> !losesNothing(call, samePool)).toList();
        if (refused.isEmpty()) {
            return;
        }
        String remedy = "Move the pooled method to another bean, or call it through the proxy: inject the bean into"
                + " itself with @Lazy or an ObjectProvider. To run the code on the calling thread, move it to a method"
                + " that is not pooled, and call that.";
        if (refused.stream().anyMatch(call -> call.pooledCaller() != null)) {
            remedy += " A pooled method may call another directly only if that one names the same pool and sets no"
                    + " other attribute, and not from a lambda or an object that another thread may run.";
        }
        String places = refused.stream().map(this::describe).distinct().collect(joining(" "));
        throw new PoolSetupException(
                places + " Such a call bypasses Spring's proxy, so it would run at once on the calling thread.",
                remedy);
    }

    private boolean losesNothing(SelfCall call, BiPredicate<PooledMethod, PooledMethod> samePool) {
        Method caller = call.pooledCaller();
        PooledMethod callee = pooled(call.callee());
        return caller != null
                && !call.deferred()
                && setsOnlyThePool(callee.annotation())
                && samePool.test(pooled(caller), callee);
    }

    private String describe(SelfCall call) {
        return pooled(call.callee()).describe() + " is called by its own bean at " + call.location()
                + (call.entryPoint() == null ? "" : ", reached from " + call.entryPoint()) + ".";
    }

    private PooledMethod pooled(Method method) {
        return methods.stream()
                .filter(pooled -> pooled.method().equals(method))
                .findFirst()
                .orElseThrow();
    }

    private static SelfCalls search(Class<?> beanClass, List<PooledMethod> methods) {
        try {
            return SelfCalls.in(
                    beanClass,
                    type -> (type == beanClass ? methods : PooledMethod.allOf(type))
                            .stream().map(PooledMethod::method).toList());
        } catch (LinkageError excludedOrOldAsm) {
            return new SelfCalls(List.of(), List.of(beanClass.getName() + " (" + excludedOrOldAsm + ")"));
        }
    }

    private static boolean setsOnlyThePool(PooledAsync annotation) {
        return AnnotationUtils.getAnnotationAttributes(annotation).entrySet().stream()
                .allMatch(attribute -> attribute.getKey().equals(AnnotationUtils.VALUE)
                        || Objects.deepEquals(
                                attribute.getValue(),
                                requireNonNull(AnnotationUtils.getDefaultValue(annotation, attribute.getKey()))));
    }

    private static String poolName(PooledMethod pooled) {
        String name = pooled.annotation().value().strip();
        return name.isEmpty() ? Names.DEFAULT_POOL : name;
    }
}
