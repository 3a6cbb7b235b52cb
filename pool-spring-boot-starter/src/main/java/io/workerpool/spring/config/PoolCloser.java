package io.workerpool.spring.config;

import io.workerpool.Pool;
import java.time.Duration;
import java.util.Set;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;

/** Closes a pool when its bean is destroyed. It stands in for a destroy method, which cannot be given a grace. */
final class PoolCloser implements DestructionAwareBeanPostProcessor {

    private static final Duration GRACE = Duration.ofSeconds(20);

    private final Set<String> beansToClose;

    PoolCloser(Set<String> beansToClose) {
        this.beansToClose = Set.copyOf(beansToClose);
    }

    @Override
    public boolean requiresDestruction(Object bean) {
        return bean instanceof Pool;
    }

    @Override
    public void postProcessBeforeDestruction(Object bean, String beanName) {
        if (bean instanceof Pool pool && beansToClose.contains(beanName)) {
            pool.close(GRACE);
        }
    }
}
