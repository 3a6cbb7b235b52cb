package io.workerpool.spring.advice;

import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.support.AopUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Turns a stored call back into an invocation that stands at the hand-over, as one in memory does when its worker gets
 * it. It calls the bean's proxy; the caller's checks let that call pass, and the hand-over gives it back.
 */
final class Replay {

    private static final ThreadLocal<@Nullable Replay> CURRENT = new ThreadLocal<>();

    private final Object proxy;
    private @Nullable MethodInvocation atHandover;

    private Replay(Object proxy) {
        this.proxy = proxy;
    }

    static MethodInvocation upToHandover(Object proxy, Method method, @Nullable Object[] arguments) throws Exception {
        Replay replay = new Replay(proxy);
        CURRENT.set(replay);
        try {
            AopUtils.invokeJoinpointUsingReflection(proxy, method, arguments);
        } catch (Throwable failure) {
            ReflectionUtils.rethrowException(failure);
        } finally {
            CURRENT.remove();
        }
        if (replay.atHandover == null) {
            throw new IllegalStateException("Advice in front of @PooledAsync did not proceed to " + method);
        }
        return replay.atHandover;
    }

    static boolean includes(MethodInvocation call) {
        return of(call) != null;
    }

    /** Called at the hand-over. Returns false if the call is a new one, which must be stored. */
    static boolean takeBack(MethodInvocation call) {
        Replay replay = of(call);
        if (replay != null) {
            replay.atHandover = call;
        }
        return replay != null;
    }

    /** The proxy may create its target on the way, and that bean may make calls of its own. */
    private static @Nullable Replay of(MethodInvocation call) {
        Replay replay = CURRENT.get();
        return replay != null && replay.proxy == ((ProxyMethodInvocation) call).getProxy() ? replay : null;
    }
}
