package io.workerpool.spring.config;

import static org.springframework.scheduling.annotation.AsyncAnnotationBeanPostProcessor.DEFAULT_TASK_EXECUTOR_BEAN_NAME;

import io.workerpool.Pool;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.scheduling.annotation.AsyncConfigurer;

/**
 * Keeps Boot's {@code applicationTaskExecutor} where the application's only executors are pools. The lowest order puts
 * this just before Boot's own condition, so that both see the same beans.
 */
@AutoConfiguration(after = PoolAutoConfiguration.class, before = TaskExecutionAutoConfiguration.class)
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnBean(value = Pool.class, name = PoolAutoConfiguration.POOLS_BEAN)
@ConditionalOnMissingBean(value = Executor.class, ignored = Pool.class)
@Import(TaskExecutorKeeper.class)
public final class PoolTaskExecutionAutoConfiguration {

    /** Spring would prefer the scheduler, as the only {@code TaskExecutor}, to the pool that is named for this job. */
    @Bean
    @ConditionalOnBean(name = DEFAULT_TASK_EXECUTOR_BEAN_NAME)
    @ConditionalOnMissingBean
    AsyncConfigurer workerPoolAsyncConfigurer(BeanFactory beans) {
        return new AsyncConfigurer() {
            @Override
            public Executor getAsyncExecutor() {
                return beans.getBean(DEFAULT_TASK_EXECUTOR_BEAN_NAME, Executor.class);
            }
        };
    }
}
