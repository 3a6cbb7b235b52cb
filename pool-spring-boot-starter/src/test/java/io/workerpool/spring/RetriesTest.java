package io.workerpool.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.workerpool.Pool;
import io.workerpool.Retry;
import io.workerpool.Task;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

@ExtendWith(OutputCaptureExtension.class)
class RetriesTest {

    static class Jobs {
        @PooledAsync
        @Transactional
        void asThePoolSays(Task body) throws Exception {
            body.run();
        }

        @PooledAsync(attempts = 3)
        @Transactional
        void thrice(Task body) throws Exception {
            body.run();
        }

        @PooledAsync(attempts = 1)
        void once(Task body) throws Exception {
            body.run();
        }

        @PooledAsync(attempts = 3)
        CompletableFuture<Integer> failingUntil(int success, AtomicInteger attempts) {
            int attempt = attempts.incrementAndGet();
            return attempt < success ? failedFuture(new IOException("attempt " + attempt)) : completedFuture(attempt);
        }
    }

    static class OwnPool {
        final List<Throwable> failures = new CopyOnWriteArrayList<>();

        @Bean
        Pool own() {
            return Pool.builder("own")
                    .retry(Retry.attempts(4)
                            .withBackoff(Duration.ZERO, Duration.ZERO)
                            .onlyIf(failure ->
                                    failure instanceof IOException || failure instanceof ArithmeticException))
                    .onFailure(failures::add)
                    .build();
        }
    }

    private final AtomicInteger attempts = new AtomicInteger();

    private static App app(Class<?>... beans) {
        return App.of(beans).with("pool.defaults.retry.delay=1ms");
    }

    private static void settle(ConfigurableApplicationContext context) throws InterruptedException {
        assertThat(context.getBean(Pools.class).awaitIdle(Duration.ofMinutes(1)))
                .isTrue();
    }

    private void fail() throws IOException {
        throw new IOException("attempt " + attempts.incrementAndGet());
    }

    @ParameterizedTest
    @ValueSource(strings = {"attribute", "setting", "own pool"})
    void eachAttemptHasATransactionOfItsOwn(String source) throws Exception {
        App app = source.equals("own pool")
                ? App.fullyConfigured(Jobs.class, OwnPool.class)
                : App.fullyConfigured(Jobs.class);
        app.with("pool.defaults.retry.delay=1ms", "pool.defaults.retry.attempts=" + (source.equals("setting") ? 3 : 1));
        try (var context = app.start()) {
            JdbcTemplate database = context.getBean(JdbcTemplate.class);
            database.execute("create table attempts (number int)");
            Task insert = () -> {
                database.update("insert into attempts values (?)", attempts.incrementAndGet());
                if (attempts.get() < 3) {
                    throw new ArithmeticException();
                }
            };
            if (source.equals("attribute")) {
                context.getBean(Jobs.class).thrice(insert);
            } else {
                context.getBean(Jobs.class).asThePoolSays(insert);
            }
            settle(context);

            assertThat(database.queryForList("select number from attempts", Integer.class))
                    .containsExactly(3);
        }
    }

    @Test
    void aReturnedFutureThatHasFailedIsRetriedAndTheLastFailureIsKept() throws Exception {
        try (var context = app(Jobs.class).start()) {
            Jobs jobs = context.getBean(Jobs.class);

            assertThat(jobs.failingUntil(3, new AtomicInteger()).get()).isEqualTo(3);
            assertThatThrownBy(jobs.failingUntil(4, new AtomicInteger())::get)
                    .cause()
                    .hasMessage("attempt 3");
        }
    }

    @Test
    void everyAttemptHasTheContextAndTheDecoratorAndOnlyTheLastIsLogged(CapturedOutput output) throws Exception {
        List<String> seen = new CopyOnWriteArrayList<>();
        try (var context = app(Jobs.class).start()) {
            context.getBean(Pools.class).decorate("default", task -> () -> {
                seen.add(MDC.get("order"));
                task.run();
            });
            MDC.put("order", "42");
            context.getBean(Jobs.class).thrice(() -> {
                MDC.put("order", "43");
                fail();
            });
            settle(context);

            assertThat(seen).containsExactly("42", "42", "42");
            assertThat(output)
                    .containsOnlyOnce("[43]: @PooledAsync method")
                    .containsOnlyOnce("attempt 3")
                    .doesNotContain("attempt 1", "attempt 2");
        } finally {
            MDC.clear();
        }
    }

    @Test
    void oneAttemptOverridesThePoolsRetry() throws Exception {
        try (var context =
                app(Jobs.class).with("pool.defaults.retry.attempts=5").start()) {
            context.getBean(Jobs.class).once(this::fail);
            settle(context);

            assertThat(attempts).hasValue(1);
        }
    }

    private static void wrapFailures(ConfigurableApplicationContext context, String pool) {
        context.getBean(Pools.class).decorate(pool, task -> () -> {
            try {
                task.run();
            } catch (Throwable failure) {
                throw new IllegalStateException("decorated", failure);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anErrorIsNotRetried(boolean decorated) throws Exception {
        try (var context = app(Jobs.class).start()) {
            if (decorated) {
                wrapFailures(context, "default");
            }
            context.getBean(Jobs.class).thrice(() -> {
                throw new LinkageError("attempt " + attempts.incrementAndGet());
            });
            settle(context);

            assertThat(attempts).hasValue(1);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOwnPoolsConditionAndHandlerSeeTheFailureAsThrown(boolean decorated, CapturedOutput output) throws Exception {
        try (var context = App.of(Jobs.class, OwnPool.class).start()) {
            if (decorated) {
                wrapFailures(context, "own");
            }
            Exception unwanted = new IllegalArgumentException();
            context.getBean(Jobs.class).thrice(this::fail);
            settle(context);
            context.getBean(Jobs.class).thrice(() -> {
                throw unwanted;
            });
            settle(context);

            assertThat(context.getBean(OwnPool.class).failures)
                    .map(Throwable::toString)
                    .containsExactly("java.io.IOException: attempt 3", unwanted.toString());
            assertThat(context.getBean(Pool.class).stats().retried()).isEqualTo(2);
            assertThat(output).doesNotContain("@PooledAsync");
        }
    }
}
