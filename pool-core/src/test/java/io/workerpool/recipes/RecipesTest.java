package io.workerpool.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.workerpool.Pool;
import io.workerpool.Priority;
import io.workerpool.Retry;
import io.workerpool.Submitter;
import io.workerpool.TaskGroup;
import io.workerpool.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Runs the code of docs/recipes.md. */
class RecipesTest {

    private final Pool pool = Pool.of(4, 100);

    @AfterEach
    void closePool() {
        pool.close();
    }

    @Test
    void everyRecipeIsInThisFile() throws IOException {
        String source = squeeze(Files.readString(Path.of("src/test/java/io/workerpool/recipes/RecipesTest.java")));
        List<String> recipes = Pattern.compile("```java(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../docs/recipes.md")))
                .results()
                .map(block -> squeeze(block.group(1)))
                .toList();

        assertThat(recipes).isNotEmpty().allMatch(source::contains);
    }

    @Test
    void key() {
        List<String> events = List.of("placed", "paid", "shipped");
        List<String> history = new ArrayList<>();
        long orderId = 7;

        for (String event : events) {
            pool.withKey(orderId).addTask(() -> history.add(event));
        }

        pool.close();
        assertThat(history).isEqualTo(events);
    }

    @Test
    void keyLimit() {
        String tenant = "acme";
        Callable<String> export = () -> "done";

        CompletableFuture<String> report = pool.withKey(tenant, 2).submit(export);

        assertThat(report.join()).isEqualTo("done");
    }

    @Test
    void priority() {
        Callable<String> resetPassword = () -> "sent";

        Submitter urgent = pool.withPriority(Priority.HIGH);
        CompletableFuture<String> reset = urgent.submit(resetPassword);

        assertThat(reset.join()).isEqualTo("sent");
    }

    @Test
    void deadlines() {
        Callable<String> lookUp = () -> {
            new CountDownLatch(1).await();
            return "never";
        };

        CompletableFuture<String> quote = pool.withQueueTimeout(Duration.ofSeconds(2))
                .withRunTimeout(Duration.ofMillis(500))
                .submit(lookUp);

        assertThatThrownBy(quote::join).hasCauseInstanceOf(TimeoutException.class);
    }

    @Test
    void retry() {
        AtomicInteger tries = new AtomicInteger();
        Callable<Integer> send = () -> {
            if (tries.incrementAndGet() == 1) {
                throw new IOException("busy");
            }
            return tries.get();
        };

        Retry retry = Retry.attempts(3)
                .withBackoff(Duration.ofMillis(200), Duration.ofSeconds(5))
                .onlyIf(failure -> failure instanceof IOException);
        CompletableFuture<Integer> sent = pool.withRetry(retry).submit(send);

        assertThat(sent.join()).isEqualTo(2);
    }

    @Test
    void rateLimit() {
        Pool api = Pool.builder("api").rateLimit(100, Duration.ofSeconds(1)).build();

        try (api) {
            assertThat(api.submit(() -> "answer").join()).isEqualTo("answer");
        }
    }

    @Test
    void group() throws Exception {
        List<String> shops = List.of("north", "south");
        List<Integer> prices;

        try (TaskGroup<Integer> group = pool.group()) {
            for (String shop : shops) {
                group.add(() -> priceAt(shop));
            }
            prices = group.join();
        }

        assertThat(prices).containsExactly(priceAt("north"), priceAt("south"));
    }

    @Test
    void map() {
        Stream<String> shops = Stream.generate(() -> "north");
        List<Integer> firstTen;

        try (Stream<Integer> prices = pool.map(shops, shop -> priceAt(shop))) {
            firstTen = prices.limit(10).toList();
        }

        assertThat(firstTen).hasSize(10).containsOnly(priceAt("north"));
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void virtualThreads() {
        Pool calls =
                Pool.builder("calls").threads(Threads.VIRTUAL).capacity(10_000).build();

        try (calls) {
            assertThat(calls.submit(() -> Thread.currentThread().toString()).join())
                    .startsWith("VirtualThread");
        }
    }

    private static int priceAt(String shop) {
        return shop.charAt(0);
    }

    private static String squeeze(String code) {
        return code.replaceAll("\\s", "");
    }
}
