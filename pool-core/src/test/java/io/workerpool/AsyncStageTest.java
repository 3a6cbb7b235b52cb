package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Stages derived from a pool's future whose function runs on a pool. */
class AsyncStageTest extends PoolFixture {

    /** Derives a stage from a task of one pool, with a function that runs on another. */
    interface Step {
        CompletableFuture<?> after(Pool source, Pool executor);
    }

    static Stream<Named<Step>> asyncSteps() {
        CompletableFuture<Integer> done = CompletableFuture.completedFuture(1);
        CompletableFuture<Integer> never = new CompletableFuture<>();
        return Stream.of(
                onSuccess("thenApplyAsync", (task, pool) -> task.thenApplyAsync(value -> 1, pool)),
                onSuccess("thenAcceptAsync", (task, pool) -> task.thenAcceptAsync(value -> {}, pool)),
                onSuccess("thenRunAsync", (task, pool) -> task.thenRunAsync(() -> {}, pool)),
                onSuccess("thenComposeAsync", (task, pool) -> task.thenComposeAsync(value -> done, pool)),
                onSuccess("thenCombineAsync", (task, pool) -> task.thenCombineAsync(done, Integer::sum, pool)),
                onSuccess(
                        "thenAcceptBothAsync",
                        (task, pool) -> task.thenAcceptBothAsync(done, (left, right) -> {}, pool)),
                onSuccess("runAfterBothAsync", (task, pool) -> task.runAfterBothAsync(done, () -> {}, pool)),
                onSuccess("applyToEitherAsync", (task, pool) -> task.applyToEitherAsync(never, value -> 1, pool)),
                onSuccess("acceptEitherAsync", (task, pool) -> task.acceptEitherAsync(never, value -> {}, pool)),
                onSuccess("runAfterEitherAsync", (task, pool) -> task.runAfterEitherAsync(never, () -> {}, pool)),
                onSuccess("whenCompleteAsync", (task, pool) -> task.whenCompleteAsync((value, failure) -> {}, pool)),
                onSuccess("handleAsync", (task, pool) -> task.handleAsync((value, failure) -> 1, pool)),
                step(
                        "exceptionallyAsync",
                        throwing(new IOException()),
                        (task, pool) -> task.exceptionallyAsync(failure -> 1, pool)),
                step(
                        "exceptionallyComposeAsync",
                        throwing(new IOException()),
                        (task, pool) -> task.exceptionallyComposeAsync(failure -> done, pool)));
    }

    private static Named<Step> onSuccess(
            String name, BiFunction<CompletableFuture<Integer>, Pool, CompletableFuture<?>> derive) {
        return step(name, () -> 1, derive);
    }

    private static Named<Step> step(
            String name,
            Callable<Integer> task,
            BiFunction<CompletableFuture<Integer>, Pool, CompletableFuture<?>> derive) {
        return Named.of(name, (source, executor) -> derive.apply(source.submit(task), executor));
    }

    @ParameterizedTest
    @MethodSource("asyncSteps")
    void stageFailsWhenAStopDropsItsFunction(Step step) throws Exception {
        Pool source = pool(1, 1);
        Pool executor = pool(1, 1);
        occupy(executor);
        CompletableFuture<?> stage = step.after(source, executor);
        statsOnceIdle(source);

        assertThat(executor.close(Duration.ZERO)).isFalse();

        assertThat(stage).isCompletedExceptionally();
    }

    @Test
    void stageFailsWhenAnInterceptorKeepsItsFunctionFromRunning() throws Exception {
        Pool executor = pool(1, 1);
        Exception failure = new IOException();
        executor.addInterceptor(task -> throwing(failure)::call);

        CompletableFuture<Void> stage = pool(1, 1).submitTask(NOTHING).thenRunAsync(() -> {}, executor);

        assertThat(failureOf(stage)).isSameAs(failure);
    }

    @Test
    void stageFailsWhenItsFunctionIsRefused() {
        Pool pool = pool(1, 1);
        Gate gate = gate();
        CompletableFuture<Void> stage = pool.submit(gate::pass).thenRunAsync(() -> {}, pool);
        pool.shutdown();

        gate.open();

        assertThat(failureOf(stage)).isInstanceOf(PoolClosedException.class);
    }
}
