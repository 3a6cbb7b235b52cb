package io.workerpool.spring.reactor;

import io.workerpool.Task;
import io.workerpool.TaskInterceptor;
import io.workerpool.spring.config.PoolExtension;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import reactor.core.scheduler.Schedulers;

/** Makes a full pool refuse a Reactor non-blocking thread, whose wait would stall every connection that it serves. */
@AutoConfiguration
@ConditionalOnClass(Schedulers.class)
public final class PoolReactorAutoConfiguration {

    private PoolReactorAutoConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static PoolExtension workerPoolEventLoopGuard() {
        return (pool, settings) -> pool.addInterceptor(new EventLoopGuard());
    }

    private static final class EventLoopGuard implements TaskInterceptor {

        @Override
        public Task intercept(Task task) {
            return task;
        }

        @Override
        public boolean mayWait() {
            return !Schedulers.isInNonBlockingThread();
        }
    }
}
