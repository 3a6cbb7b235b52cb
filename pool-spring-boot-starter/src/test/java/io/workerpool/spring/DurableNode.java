package io.workerpool.spring;

import io.workerpool.Pool;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;

/** One instance of an application with two durable methods on the pool "work". A test says what they do. */
final class DurableNode implements AutoCloseable {

    interface Body {
        void run(int number) throws Exception;
    }

    static class Jobs {

        private final Body body;

        Jobs(Body body) {
            this.body = body;
        }

        @PooledAsync(value = "work", durable = "first")
        public void first(int number) throws Exception {
            body.run(number);
        }

        @PooledAsync(value = "work", durable = "second")
        public void second(int number) throws Exception {
            body.run(number);
        }
    }

    final ConfigurableApplicationContext context;
    final Pool pool;
    final Jobs jobs;

    /** The number of each call that has started here. */
    final List<Integer> started = Collections.synchronizedList(new ArrayList<>());

    DurableNode(App app, Body body) {
        Body recording = number -> {
            started.add(number);
            body.run(number);
        };
        context = app.and(Jobs.class)
                .withInitializer(starting -> starting.getBeanFactory().registerSingleton("body", recording))
                .start();
        pool = context.getBean(Pools.class).get("work");
        jobs = context.getBean(Jobs.class);
    }

    /** Calls the first method with the numbers from 0, in one transaction. */
    void store(int count) {
        context.getBean(TransactionTemplate.class)
                .executeWithoutResult(status -> IntStream.range(0, count).forEach(this::call));
    }

    void call(int number) {
        try {
            jobs.first(number);
        } catch (Exception failure) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
