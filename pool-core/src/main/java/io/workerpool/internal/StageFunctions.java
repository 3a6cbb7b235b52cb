package io.workerpool.internal;

import static java.util.Objects.requireNonNull;

import io.workerpool.spi.StageContext;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the functions of a stage run in the context of the thread that attached them, if there is one to carry. */
record StageFunctions(@Nullable StageContext context) {

    static final StageFunctions AS_THEY_ARE = new StageFunctions(null);

    <A, R> Function<A, R> function(Function<A, R> action) {
        requireNonNull(action);
        return context == null ? action : value -> context.call(() -> action.apply(value));
    }

    <A, B, R> BiFunction<A, B, R> biFunction(BiFunction<A, B, R> action) {
        requireNonNull(action);
        return context == null ? action : (first, second) -> context.call(() -> action.apply(first, second));
    }

    <A> Consumer<A> consumer(Consumer<A> action) {
        requireNonNull(action);
        return context == null ? action : value -> run(() -> action.accept(value));
    }

    <A, B> BiConsumer<A, B> biConsumer(BiConsumer<A, B> action) {
        requireNonNull(action);
        return context == null ? action : (first, second) -> run(() -> action.accept(first, second));
    }

    Runnable runnable(Runnable action) {
        requireNonNull(action);
        return context == null ? action : () -> run(action);
    }

    private void run(Runnable action) {
        requireNonNull(context).call(() -> {
            action.run();
            return true;
        });
    }
}
