package io.workerpool.benchmark;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;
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

    private static final RejectedExecutionHandler WAIT_FOR_ROOM = (task, full) -> {
        try {
            full.getQueue().put(task);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new RejectedExecutionException(interrupt);
        }
    };

    @Bean
    Executor taskExecutor(MeterRegistry registry, Environment environment) {
        int workers = environment.getRequiredProperty("pool.defaults.capacity", Integer.class);
        int slots = environment.getRequiredProperty("pool.defaults.queue-capacity", Integer.class);
        boolean full = environment.getRequiredProperty("pool.defaults.propagate-context", Boolean.class);
        BlockingQueue<Runnable> queue = environment.getRequiredProperty("array", Boolean.class)
                ? new ArrayBlockingQueue<>(slots)
                : new LinkedBlockingQueue<>(slots);
        if (full) {
            ContextRegistry.getInstance().registerThreadLocalAccessor(new Slf4jThreadLocalAccessor());
        }
        if (environment.getProperty("plain", Boolean.class, false)) {
            ExecutorService plain =
                    new ThreadPoolExecutor(workers, workers, 60, TimeUnit.SECONDS, queue, WAIT_FOR_ROOM);
            return full ? withContext(ExecutorServiceMetrics.monitor(registry, plain, "async")) : plain;
        }
        ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor() {
            private static final long serialVersionUID = 1;

            @Override
            protected BlockingQueue<Runnable> createQueue(int capacity) {
                return queue;
            }
        };
        executor.setCorePoolSize(workers);
        executor.setMaxPoolSize(workers);
        executor.setRejectedExecutionHandler(WAIT_FOR_ROOM);
        if (full) {
            executor.setTaskDecorator(timedWithContext(registry.timer("wait"), registry.timer("run")));
        }
        return executor;
    }

    private static Executor withContext(Executor executor) {
        TaskDecorator context = new ContextPropagatingTaskDecorator();
        return task -> executor.execute(context.decorate(task));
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
