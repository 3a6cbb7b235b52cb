package io.workerpool.benchmark;

import io.workerpool.spring.PooledAsync;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jmh.infra.Blackhole;
import org.springframework.scheduling.annotation.Async;

/** The methods that are called, once with each annotation. */
public interface Service {

    void call(int key);

    void work(long steps);

    void keyed(int key);

    CompletableFuture<Integer> result();

    class Pooled implements Service {

        @Override
        @PooledAsync
        public void call(int key) {}

        @Override
        @PooledAsync
        public void work(long steps) {
            Blackhole.consumeCPU(steps);
        }

        @Override
        @PooledAsync(key = "#key")
        public void keyed(int key) {}

        @Override
        @PooledAsync
        public CompletableFuture<Integer> result() {
            return CompletableFuture.completedFuture(1);
        }
    }

    class Stock implements Service {

        @Override
        @Async
        public void call(int key) {}

        @Override
        @Async
        public void work(long steps) {
            Blackhole.consumeCPU(steps);
        }

        /** {@code @Async} has no keys, so this does less than the other. */
        @Override
        @Async
        public void keyed(int key) {}

        @Override
        @Async
        public CompletableFuture<Integer> result() {
            return CompletableFuture.completedFuture(1);
        }
    }
}
