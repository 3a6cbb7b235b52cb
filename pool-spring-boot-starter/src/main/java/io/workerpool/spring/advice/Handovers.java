package io.workerpool.spring.advice;

import io.workerpool.Pool;
import io.workerpool.spi.PoolHooks;
import io.workerpool.spring.PooledFailureHandler;
import io.workerpool.spring.contract.CallTracer;
import io.workerpool.spring.contract.CallerContext;
import io.workerpool.spring.contract.Transactions;
import io.workerpool.spring.settings.ConfiguredPools;
import org.springframework.beans.factory.ListableBeanFactory;

/** Puts together a method's hand-over from its return type and its annotation. */
final class Handovers {

    private final RouteResolver resolver;

    // Looked up late: the advisor is made along with the post-processors, too early for ordinary beans.
    private final ListableBeanFactory beans;

    Handovers(RouteResolver resolver, ListableBeanFactory beans) {
        this.resolver = resolver;
        this.beans = beans;
    }

    Handover of(PooledMethod pooled) {
        if (pooled.isDurable()) {
            return DurableMethods.in(beans).handoverOf(pooled);
        }
        Route route = resolver.routeOf(pooled);
        boolean afterCommit = pooled.annotation().afterCommit();
        if (pooled.method().getReturnType() == void.class) {
            VoidHandover handover = voidHandover(pooled, route);
            return afterCommit ? handover.afterCommit(gate(route)) : handover;
        }
        FutureHandover handover = new FutureHandover(route, tracer());
        return afterCommit ? handover.afterCommit(gate(route)) : handover;
    }

    private VoidHandover voidHandover(PooledMethod pooled, Route route) {
        Pool pool = route.pool();
        ConfiguredPools configured = beans.getBean(ConfiguredPools.class);
        boolean mayTimeOut = route.setsTimeout() || ConfiguredPools.hasTimeout(pool);
        MethodFailures failures =
                new MethodFailures(pooled, pool.name(), beans.getBeanProvider(PooledFailureHandler.class));
        return new VoidHandover(
                route,
                PoolHooks.of(pool).orElse(null),
                failures,
                context(),
                tracer(),
                mayTimeOut && configured.propagatesContext(pool));
    }

    private CommitGate gate(Route route) {
        return new CommitGate(beans.getBeanProvider(Transactions.class).getIfAvailable(), route.pool(), context());
    }

    private CallTracer tracer() {
        return beans.getBeanProvider(CallTracer.class).getIfAvailable(() -> CallTracer.NONE);
    }

    private CallerContext context() {
        return beans.getBeanProvider(CallerContext.class).getIfAvailable(() -> new CallerContext() {});
    }
}
