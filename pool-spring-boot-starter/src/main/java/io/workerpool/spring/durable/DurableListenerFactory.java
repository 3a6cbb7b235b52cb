package io.workerpool.spring.durable;

import static org.springframework.core.annotation.AnnotatedElementUtils.findMergedAnnotation;

import io.workerpool.spring.PooledAsync;
import io.workerpool.spring.transaction.Transaction;
import java.lang.reflect.Method;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.EventListenerFactory;
import org.springframework.core.Ordered;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalApplicationListenerMethodAdapter;
import org.springframework.transaction.event.TransactionalEventListener;

/**
 * Calls a durable after-commit listener just before the commit, so that its row is part of the publishing transaction.
 * The method still runs only after the commit, and no crash can come between the two.
 */
final class DurableListenerFactory implements EventListenerFactory, Ordered {

    private final ObjectProvider<OpenStore> store;

    DurableListenerFactory(ObjectProvider<OpenStore> store) {
        this.store = store;
    }

    /** Ahead of Spring's factory for transactional listeners, which has 50. */
    @Override
    public int getOrder() {
        return 49;
    }

    @Override
    public boolean supportsMethod(Method method) {
        TransactionalEventListener listener = findMergedAnnotation(method, TransactionalEventListener.class);
        PooledAsync pooled = findMergedAnnotation(method, PooledAsync.class);
        if (pooled == null) {
            pooled = findMergedAnnotation(method.getDeclaringClass(), PooledAsync.class);
        }
        return listener != null
                && listener.phase() == TransactionPhase.AFTER_COMMIT
                && pooled != null
                && !pooled.durable().isEmpty();
    }

    @Override
    public ApplicationListener<?> createApplicationListener(String bean, Class<?> type, Method method) {
        return new TransactionalApplicationListenerMethodAdapter(bean, type, method) {
            @Override
            public void onApplicationEvent(ApplicationEvent event) {
                Transaction publishing = store.getObject().writer.joinable();
                if (publishing == null) {
                    super.onApplicationEvent(event);
                } else {
                    publishing.addBeforeCommit(() -> processEvent(event));
                }
            }
        };
    }
}
