package io.workerpool.benchmark;

import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.slf4j.MDC;
import org.springframework.context.ConfigurableApplicationContext;

/** One caller, with one entry in its MDC. Both queues are bounded, so calls made are calls run, give or take a queue. */
@State(Scope.Thread)
public class CallBenchmark {

    public enum Contender {
        POOLED,
        ASYNC_ARRAY,
        ASYNC_LINKED,
        /** On a plain {@code ThreadPoolExecutor}, which spares the work of Spring's wrapper around one. */
        PLAIN_ARRAY,
        PLAIN_LINKED
    }

    @State(Scope.Benchmark)
    public static class Application {

        @Param
        public Contender contender;

        /** Whether the context is carried and the wait and the run are timed, as by the starter's defaults. */
        @Param("true")
        public boolean full;

        @Param("16")
        public int workers;

        @Param("1024")
        public int queue;

        @Param("0")
        public long steps;

        private Service service;
        private Executor executor;

        @Setup
        public void start() {
            boolean pooled = contender == Contender.POOLED;
            ConfigurableApplicationContext context = (pooled
                            ? Applications.of(true, Service.Pooled.class)
                            : Applications.of(false, Service.Stock.class, StockAsync.class))
                    .properties(
                            "array=" + (contender == Contender.ASYNC_ARRAY || contender == Contender.PLAIN_ARRAY),
                            "plain=" + (contender == Contender.PLAIN_ARRAY || contender == Contender.PLAIN_LINKED),
                            "pool.defaults.capacity=" + workers,
                            "pool.defaults.queue-capacity=" + queue,
                            "pool.defaults.propagate-context=" + full,
                            "management.metrics.enable.pool.task=" + full)
                    .registerShutdownHook(false)
                    .run();
            service = context.getBean(Service.class);
            executor = context.getBean(pooled ? "defaultPool" : "taskExecutor", Executor.class);
        }
    }

    @Setup(Level.Iteration)
    public void setContext() {
        MDC.put("request", "42");
    }

    @Benchmark
    public void call(Application application) {
        application.service.call(1);
    }

    @Benchmark
    public void work(Application application) {
        application.service.work(application.steps);
    }

    @Benchmark
    public void keyed(Application application) {
        application.service.keyed(ThreadLocalRandom.current().nextInt(1000));
    }

    @Benchmark
    public Integer join(Application application) {
        return application.service.result().join();
    }

    @Benchmark
    public void bean(Application application) {
        application.executor.execute(() -> {});
    }
}
