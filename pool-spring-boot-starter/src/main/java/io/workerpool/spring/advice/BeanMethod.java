package io.workerpool.spring.advice;

import static java.util.Objects.requireNonNull;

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
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.TargetSource;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AdvisedSupport;
import org.springframework.aop.framework.ReflectiveMethodInvocation;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** A durable method. A stored call has no invocation to go on with, so this begins one just after the hand-over. */
final class BeanMethod implements DurableMethod {

    private final String storedName;
    private final String bean;
    private final Method method;
    private final Route route;
    private final Retry retry;
    private final List<Type> parameterTypes;
    private final ListableBeanFactory beans;
    private final CallTracer tracer;
    private final MethodFailures failures;
    private final Map<Class<?>, List<Object>> workersAdvice = new ConcurrentHashMap<>();

    BeanMethod(
            String storedName, String bean, PooledMethod pooled, Route route, ConfigurableListableBeanFactory beans) {
        this.storedName = storedName;
        this.bean = bean;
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
        TargetSource source = proxy.getTargetSource();
        Object target = requireNonNull(source.getTarget());
        try {
            Class<?> type = target.getClass();
            List<Object> advice = workersAdvice.computeIfAbsent(type, first -> adviceAfterHandover(proxy, type));
            // A target that is itself a JDK proxy has only the interface's method.
            Method declared = AopUtils.selectInvocableMethod(method, type);
            // Spring calls this class internal, but nothing else can run part of a chain with its dynamic pointcuts.
            return Handover.proceed(
                    new ReflectiveMethodInvocation(proxy, target, declared, arguments, type, advice) {});
        } finally {
            source.releaseTarget(target);
        }
    }

    private Advised withHandover(@Nullable Object instance) throws Exception {
        if (!(instance instanceof Advised proxy)) {
            throw new IllegalStateException("Bean '" + bean + "' is wrapped in something that hides Spring's proxy");
        }
        return Stream.of(proxy.getAdvisors()).anyMatch(PooledAdvisor.class::isInstance)
                ? proxy
                : withHandover(proxy.getTargetSource().getTarget());
    }

    private List<Object> adviceAfterHandover(Advised proxy, Class<?> type) {
        AdvisedSupport rest = new AdvisedSupport();
        Stream.of(proxy.getAdvisors())
                .dropWhile(advisor -> !(advisor instanceof PooledAdvisor))
                .skip(1)
                .forEach(rest::addAdvisor);
        return rest.getInterceptorsAndDynamicInterceptionAdvice(method, type);
    }
}
