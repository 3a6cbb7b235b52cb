package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.workerpool.Pool;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;

/** Where and how often a {@code void} method's failure is reported, on a pool with a decorator. */
class DecoratedFailuresTest {

    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    private final List<String> steps = new CopyOnWriteArrayList<>();

    static class Mail {
        private final AtomicInteger attempts = new AtomicInteger();

        @PooledAsync
        void failOnce() throws IOException {
            throw new IOException("down");
        }

        @PooledAsync(attempts = 3)
        void failUpTo(int lastFailure) throws IOException {
            if (attempts.incrementAndGet() <= lastFailure) {
                throw new IOException("attempt " + attempts);
            }
        }

        @PooledAsync(runTimeout = "200ms")
        void hang() throws InterruptedException {
            new CountDownLatch(1).await();
        }

        @PooledAsync(runTimeout = "200ms", attempts = 2)
        void hangTwice() throws InterruptedException {
            new CountDownLatch(1).await();
        }
    }

    static class OwnPool {
        final List<String> failures = new CopyOnWriteArrayList<>();

        @Bean
        Pool mail() {
            return Pool.builder("mail")
                    .onFailure(failure -> failures.add(failure.getMessage()))
                    .build();
        }
    }

    interface MailCall {
        void make(Mail mail) throws Exception;
    }

    @Test
    void theHandlerSeesTheDecoratorsValue() throws Exception {
        run(Mail::failOnce);

        assertThat(steps).containsExactly("enter", "acme: java.io.IOException: down", "leave");
    }

    @Test
    void eachAttemptIsDecoratedAndOnlyTheLastFailureIsReported() throws Exception {
        run(mail -> mail.failUpTo(3));

        assertThat(steps)
                .containsExactly(
                        "enter", "leave", "enter", "leave", "enter", "acme: java.io.IOException: attempt 3", "leave");
    }

    @Test
    void aCallThatSucceedsInTheEndIsNotReported() throws Exception {
        run(mail -> mail.failUpTo(1));

        assertThat(steps).containsExactly("enter", "leave", "enter", "leave");
    }

    @Test
    void aRunTimeoutIsReportedInPlaceOfTheInterrupt() throws Exception {
        run(Mail::hang);

        assertThat(steps).hasSize(3).startsWith("enter").endsWith("leave");
        assertThat(steps.get(1)).startsWith("acme: java.util.concurrent.TimeoutException");
    }

    @Test
    void onlyTheLastRunTimeoutIsReported() throws Exception {
        run(Mail::hangTwice);

        assertThat(steps).hasSize(5).startsWith("enter", "leave", "enter").endsWith("leave");
        assertThat(steps.get(3)).startsWith("acme: java.util.concurrent.TimeoutException");
    }

    @Test
    void aPoolsOwnHandlerWins() throws Exception {
        try (var context = app().and(OwnPool.class).start()) {
            context.getBean(Mail.class).failOnce();
            awaitIdle(context.getBean(Pools.class));

            assertThat(context.getBean(OwnPool.class).failures).containsExactly("down");
            assertThat(steps).isEmpty();
        }
    }

    private App app() {
        PooledFailureHandler handler = (failure, method, arguments) -> steps.add(TENANT.get() + ": " + failure);
        return App.of(Mail.class).withBean("handler", handler);
    }

    private void run(MailCall call) throws Exception {
        try (var context = app().with("pool.defaults.retry.delay=1ms").start()) {
            Pools pools = context.getBean(Pools.class);
            pools.decorate("default", this::withTenant);
            TENANT.set("acme");
            call.make(context.getBean(Mail.class));
            awaitIdle(pools);
        } finally {
            TENANT.remove();
        }
    }

    private Runnable withTenant(Runnable task) {
        String tenant = TENANT.get();
        return () -> {
            steps.add("enter");
            TENANT.set(tenant);
            try {
                task.run();
            } finally {
                TENANT.remove();
                steps.add("leave");
            }
        };
    }

    private static void awaitIdle(Pools pools) throws InterruptedException {
        assertThat(pools.awaitIdle(Duration.ofSeconds(10))).isTrue();
    }
}
