package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.workerpool.Pool;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** A {@code Pool} bean of the application's changes nothing about where {@code @Async} methods run. */
class OwnPoolBesideAsyncTest {

    @EnableAsync
    static class Existing {
        @Async
        public CompletableFuture<String> thread() {
            return CompletableFuture.completedFuture(Thread.currentThread().getName());
        }
    }

    @EnableScheduling
    static class Scheduling {}

    static class OwnPool {
        @Bean
        Pool reports() {
            return Pool.builder("reports").build();
        }
    }

    static class OwnExecutor {
        @Bean
        ThreadPoolTaskExecutor legacy() {
            return new ThreadPoolTaskExecutor();
        }
    }

    static class PoolForAsync {
        @Bean
        Pool taskExecutor() {
            return Pool.builder("async").build();
        }
    }

    record Configurer(Pool pool) implements AsyncConfigurer {
        @Override
        public Executor getAsyncExecutor() {
            return pool;
        }
    }

    record Injected(Executor executor) {}

    @ParameterizedTest
    @ValueSource(strings = {"other=1", "pool.instances.mail=", "spring.main.lazy-initialization=true"})
    void asyncMethodsStayOnBootsExecutor(String property) {
        try (var context = App.fullyConfigured(Existing.class, Scheduling.class, OwnPool.class)
                .with(property, "spring.task.execution.thread-name-prefix=boot-")
                .start()) {
            assertThat(asyncThread(context)).startsWith("boot-");
            assertThat(context.getEnvironment().getProperty("spring.task.execution.mode"))
                    .isNull();
        }
    }

    @Test
    void aPlainExecutorParameterGetsTheOnlyPool() {
        try (var context = App.fullyConfigured(Existing.class, OwnPool.class, Injected.class)
                .start()) {
            assertThat(context.getBean(Injected.class).executor()).isSameAs(context.getBean("reports"));
            assertThat(asyncThread(context)).startsWith("task-");
        }
    }

    @Test
    void anotherExecutorStillReplacesBoots() {
        try (var context = App.fullyConfigured(Existing.class, OwnPool.class, OwnExecutor.class)
                .start()) {
            assertThat(asyncThread(context)).startsWith("legacy-");
            assertThat(context.containsBean("applicationTaskExecutor")).isFalse();
        }
    }

    @Test
    void aPoolNamedForAsyncMethodsRunsThem() {
        try (var context = App.fullyConfigured(Existing.class, Scheduling.class, PoolForAsync.class)
                .start()) {
            assertThat(asyncThread(context)).startsWith("async-");
        }
    }

    @Test
    void anAsyncConfigurerStillDecides() {
        try (var context = App.fullyConfigured(Existing.class, OwnPool.class, Configurer.class)
                .start()) {
            assertThat(asyncThread(context)).startsWith("reports-");
        }
    }

    private static String asyncThread(ConfigurableApplicationContext context) {
        return context.getBean(Existing.class).thread().join();
    }
}
