package io.workerpool.spring.advice;

import io.workerpool.Pool;
import io.workerpool.spring.PooledFailureHandler;
import io.workerpool.spring.config.CallerContext;
import io.workerpool.spring.config.ConfiguredPools;
import io.workerpool.spring.config.Transactions;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.springframework.beans.factory.ListableBeanFactory;

/** Puts together a method's hand-over from its return type and its annotation. */
final class Handovers {

    private final PoolResolver resolver;

    // Looked up late: the advisor is made along with the post-processors, too early for ordinary beans.
    private final ListableBeanFactory beans;

    Handovers(PoolResolver resolver, ListableBeanFactory beans) {
        this.resolver = resolver;
        this.beans = beans;
    }

    static boolean canReturn(Class<?> type) {
        return type == void.class
                || type == CompletableFuture.class
                || type == CompletionStage.class
                || type == Future.class;
    }

    Handover of(PooledMethod pooled) {
        Pool pool = resolver.poolFor(pooled);
        boolean afterCommit = pooled.annotation().afterCommit();
        if (pooled.method().getReturnType() == void.class) {
            VoidHandover handover = new VoidHandover(pool, failures(pooled, pool));
            return afterCommit ? handover.afterCommit(gate()) : handover;
        }
        FutureHandover handover = new FutureHandover(pool);
        return afterCommit ? handover.afterCommit(gate()) : handover;
    }

    private MethodFailures failures(PooledMethod pooled, Pool pool) {
        boolean configured = beans.getBean(ConfiguredPools.class).contains(pool);
        return new MethodFailures(
                pooled, pool.name(), configured, beans.getBeanProvider(PooledFailureHandler.class), context());
    }

    private CommitGate gate() {
        return new CommitGate(beans.getBeanProvider(Transactions.class).getIfAvailable(), context());
    }

    private CallerContext context() {
        return beans.getBeanProvider(CallerContext.class).getIfAvailable(() -> new CallerContext() {});
    }
}
