package io.workerpool.spring;

import static io.workerpool.spring.AnnotationTest.thread;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.transaction.annotation.Transactional;

/** Needs Spring 7, so the build's oldest-boot profile leaves it out. */
class ResilienceTest {

    @EnableResilientMethods
    static class Flaky {
        @PooledAsync
        @Retryable(delay = 0)
        @Transactional
        public CompletableFuture<String> insert(JdbcTemplate database, List<String> attempts) {
            attempts.add(thread().join());
            database.update("insert into attempts values (?)", attempts.size());
            if (attempts.size() < 3) {
                throw new IllegalStateException("not yet");
            }
            return thread();
        }
    }

    @Test
    void retriesRunOnTheWorkerEachInItsOwnTransaction() {
        try (var context = App.fullyConfigured(Flaky.class).start()) {
            JdbcTemplate database = context.getBean(JdbcTemplate.class);
            database.execute("create table attempts (attempt int)");
            List<String> attempts = new ArrayList<>();

            context.getBean(Flaky.class).insert(database, attempts).join();

            assertThat(attempts).containsExactly("default-1", "default-1", "default-1");
            assertThat(database.queryForList("select * from attempts", Integer.class))
                    .containsExactly(3);
        }
    }
}
