package io.workerpool.benchmark;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.ContextPropagatingTaskDecorator;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** {@code @Async} on a JDK pool with the same bounds and back-pressure, and if asked the same context and timers. */
@EnableAsync
public class StockAsync {

    @Bean
    ThreadPoolTaskExecutor taskExecutor(MeterRegistry registry, Environment environment) {
        boolean onArray = environment.getRequiredProperty("array", Boolean.class);
        ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor() {
            private static final long serialVersionUID = 1;

            @Override
            protected BlockingQueue<Runnable> createQueue(int capacity) {
                return onArray ? new ArrayBlockingQueue<>(capacity) : super.createQueue(capacity);
            }
        };
        int workers = environment.getRequiredProperty("pool.defaults.capacity", Integer.class);
        executor.setCorePoolSize(workers);
        executor.setMaxPoolSize(workers);
        executor.setQueueCapacity(environment.getRequiredProperty("pool.defaults.queue-capacity", Integer.class));
        executor.setRejectedExecutionHandler((task, full) -> {
            try {
                full.getQueue().put(task);
            } catch (InterruptedException interrupt) {
                Thread.currentThread().interrupt();
                throw new RejectedExecutionException(interrupt);
            }
        });
        if (environment.getRequiredProperty("pool.defaults.propagate-context", Boolean.class)) {
            ContextRegistry.getInstance().registerThreadLocalAccessor(new Slf4jThreadLocalAccessor());
            executor.setTaskDecorator(timedWithContext(registry.timer("wait"), registry.timer("run")));
        }
        return executor;
    }

    private static TaskDecorator timedWithContext(Timer wait, Timer run) {
        TaskDecorator context = new ContextPropagatingTaskDecorator();
        return task -> {
            long submitted = System.nanoTime();
            return context.decorate(() -> {
                long started = System.nanoTime();
                wait.record(started - submitted, TimeUnit.NANOSECONDS);
                try {
                    task.run();
                } finally {
                    run.record(System.nanoTime() - started, TimeUnit.NANOSECONDS);
                }
            });
        };
    }
}
