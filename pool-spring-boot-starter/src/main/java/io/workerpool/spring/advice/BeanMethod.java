package io.workerpool.spring.advice;

import io.workerpool.Pool;
import io.workerpool.Retry;
import io.workerpool.Submitter;
import io.workerpool.spring.PooledAsync;
import io.workerpool.spring.PooledFailureHandler;
import io.workerpool.spring.contract.CallTracer;
import io.workerpool.spring.contract.DurableMethod;
import io.workerpool.spring.settings.ConfiguredPools;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** A durable method. It finds its bean by name, since a stored call outlives every instance of it. */
final class BeanMethod implements DurableMethod {

    private final String storedName;
    private final String bean;
    private final Class<?> beanClass;
    private final Method method;
    private final Route route;
    private final Retry retry;
    private final List<Type> parameterTypes;
    private final ListableBeanFactory beans;
    private final CallTracer tracer;
    private final MethodFailures failures;

    BeanMethod(
            String storedName, String bean, PooledMethod pooled, Route route, ConfigurableListableBeanFactory beans) {
        this.storedName = storedName;
        this.bean = bean;
        this.beanClass = pooled.beanClass();
        this.method = pooled.method();
        this.route = route;
        this.beans = beans;
        this.parameterTypes = DeclaredTypes.of(pooled, bean, beans);
        this.tracer = beans.getBeanProvider(CallTracer.class).getIfAvailable(() -> CallTracer.NONE);
        this.failures =
                new MethodFailures(pooled, route.pool().name(), beans.getBeanProvider(PooledFailureHandler.class));
        Retry ofPool = beans.getBean(ConfiguredPools.class).durableRetry(route.pool());
        int attempts = pooled.annotation().attempts();
        this.retry = attempts == PooledAsync.INHERITED
                ? ofPool
                : Retry.attempts(attempts).orElse(ofPool);
    }

    @Override
    public String storedName() {
        return storedName;
    }

    @Override
    public String displayName() {
        return route.method();
    }

    @Override
    public Pool pool() {
        return route.pool();
    }

    @Override
    public Submitter view() {
        return route.view();
    }

    @Override
    public Retry retry() {
        return retry;
    }

    @Override
    public List<Type> parameterTypes() {
        return parameterTypes;
    }

    @Override
    public Attempt startWaiting(int number) {
        CallTracer.Trace trace = tracer.startWaiting(route.pool(), route.method(), number);
        return trace == null ? this::invoke : arguments -> trace.attempt(() -> invoke(arguments));
    }

    @Override
    public void reportFailed(Throwable failure, @Nullable Object[] arguments) {
        failures.reportFailed(failure, arguments);
    }

    private @Nullable Object invoke(@Nullable Object[] arguments) throws Exception {
        Advised proxy = withHandover(beans.getBean(bean));
        return Handover.proceed(Replay.upToHandover(proxy, methodOf(proxy), arguments));
    }

    /** A JDK proxy has only the interface's method, whose parameters may be generic. */
    private Method methodOf(Advised proxy) {
        if (method.getDeclaringClass().isInstance(proxy)) {
            return method;
        }
        return Stream.of(proxy.getProxiedInterfaces())
                .flatMap(type -> Stream.of(type.getMethods()))
                .filter(declared ->
                        Bridges.implementationOf(declared, beanClass).equals(method))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("The proxy of bean '" + bean + "' lacks " + method));
    }

    private Advised withHandover(@Nullable Object instance) throws Exception {
        if (!(instance instanceof Advised proxy)) {
            throw new IllegalStateException("Bean '" + bean + "' is wrapped in something that hides Spring's proxy");
        }
        return Stream.of(proxy.getAdvisors()).anyMatch(PooledAdvisor.class::isInstance)
                ? proxy
                : withHandover(proxy.getTargetSource().getTarget());
    }
}
