package io.workerpool.internal.outcome;

import static java.util.Objects.requireNonNull;

import io.workerpool.Submitter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The methods that bring a second future or an executor into a chain. Each notes that in the stage's lineage. */
abstract class Derivations<T extends @Nullable Object> extends Lineage<T> {

    @Override
    public <U> CompletableFuture<U> thenCompose(Function<? super T, ? extends CompletionStage<U>> next) {
        return composed(next, noted -> super.thenCompose(noted));
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(Function<? super T, ? extends CompletionStage<U>> next) {
        return composed(next, noted -> super.thenComposeAsync(noted));
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(
            Function<? super T, ? extends CompletionStage<U>> next, Executor executor) {
        return composed(next, noted -> on(executor, via -> super.thenComposeAsync(noted, via)));
    }

    @Override
    public CompletableFuture<T> exceptionallyCompose(Function<Throwable, ? extends CompletionStage<T>> next) {
        return composed(next, noted -> super.exceptionallyCompose(noted));
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(Function<Throwable, ? extends CompletionStage<T>> next) {
        return composed(next, noted -> super.exceptionallyComposeAsync(noted));
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(
            Function<Throwable, ? extends CompletionStage<T>> next, Executor executor) {
        return composed(next, noted -> on(executor, via -> super.exceptionallyComposeAsync(noted, via)));
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombine(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> action) {
        return needing(other, super.thenCombine(other, action));
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> action) {
        return needing(other, super.thenCombineAsync(other, action));
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other,
            BiFunction<? super T, ? super U, ? extends V> action,
            Executor executor) {
        return needing(other, on(executor, via -> super.thenCombineAsync(other, action, via)));
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBoth(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return needing(other, super.thenAcceptBoth(other, action));
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return needing(other, super.thenAcceptBothAsync(other, action));
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action, Executor executor) {
        return needing(other, on(executor, via -> super.thenAcceptBothAsync(other, action, via)));
    }

    @Override
    public CompletableFuture<Void> runAfterBoth(CompletionStage<?> other, Runnable action) {
        return needing(other, super.runAfterBoth(other, action));
    }

    @Override
    public CompletableFuture<Void> runAfterBothAsync(CompletionStage<?> other, Runnable action) {
        return needing(other, super.runAfterBothAsync(other, action));
    }

    @Override
    public CompletableFuture<Void> runAfterBothAsync(CompletionStage<?> other, Runnable action, Executor executor) {
        return needing(other, on(executor, via -> super.runAfterBothAsync(other, action, via)));
    }

    @Override
    public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> action, Executor executor) {
        return on(executor, via -> super.thenApplyAsync(action, via));
    }

    @Override
    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> action, Executor executor) {
        return on(executor, via -> super.thenAcceptAsync(action, via));
    }

    @Override
    public CompletableFuture<Void> thenRunAsync(Runnable action, Executor executor) {
        return on(executor, via -> super.thenRunAsync(action, via));
    }

    @Override
    public <U> CompletableFuture<U> applyToEither(CompletionStage<? extends T> other, Function<? super T, U> action) {
        return needing(other, super.applyToEither(other, action));
    }

    @Override
    public <U> CompletableFuture<U> applyToEitherAsync(
            CompletionStage<? extends T> other, Function<? super T, U> action) {
        return needing(other, super.applyToEitherAsync(other, action));
    }

    @Override
    public <U> CompletableFuture<U> applyToEitherAsync(
            CompletionStage<? extends T> other, Function<? super T, U> action, Executor executor) {
        return needing(other, on(executor, via -> super.applyToEitherAsync(other, action, via)));
    }

    @Override
    public CompletableFuture<Void> acceptEither(CompletionStage<? extends T> other, Consumer<? super T> action) {
        return needing(other, super.acceptEither(other, action));
    }

    @Override
    public CompletableFuture<Void> acceptEitherAsync(CompletionStage<? extends T> other, Consumer<? super T> action) {
        return needing(other, super.acceptEitherAsync(other, action));
    }

    @Override
    public CompletableFuture<Void> acceptEitherAsync(
            CompletionStage<? extends T> other, Consumer<? super T> action, Executor executor) {
        return needing(other, on(executor, via -> super.acceptEitherAsync(other, action, via)));
    }

    @Override
    public CompletableFuture<Void> runAfterEither(CompletionStage<?> other, Runnable action) {
        return needing(other, super.runAfterEither(other, action));
    }

    @Override
    public CompletableFuture<Void> runAfterEitherAsync(CompletionStage<?> other, Runnable action) {
        return needing(other, super.runAfterEitherAsync(other, action));
    }

    @Override
    public CompletableFuture<Void> runAfterEitherAsync(CompletionStage<?> other, Runnable action, Executor executor) {
        return needing(other, on(executor, via -> super.runAfterEitherAsync(other, action, via)));
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action, Executor executor) {
        return on(executor, via -> super.whenCompleteAsync(action, via));
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(
            BiFunction<? super T, Throwable, ? extends U> action, Executor executor) {
        return on(executor, via -> super.handleAsync(action, via));
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> action, Executor executor) {
        return on(executor, via -> super.exceptionallyAsync(action, via));
    }

    private static <U> CompletableFuture<U> needing(CompletionStage<?> other, CompletableFuture<U> derived) {
        ((Lineage<U>) derived).needs(other);
        return derived;
    }

    /** The link comes first, because {@code next} may run before the derived future exists. */
    private static <A, U> CompletableFuture<U> composed(
            Function<? super A, ? extends CompletionStage<U>> next,
            Function<Function<A, CompletionStage<U>>, CompletableFuture<U>> composition) {
        requireNonNull(next);
        Link link = new Link();
        CompletableFuture<U> derived = composition.apply(argument -> {
            CompletionStage<U> inner = next.apply(argument);
            link.to(inner);
            return inner;
        });
        ((Lineage<U>) derived).add(link);
        return derived;
    }

    private static <U> CompletableFuture<U> on(Executor executor, Function<Executor, CompletableFuture<U>> derivation) {
        if (!(executor instanceof Submitter pool)) {
            Lineage<U> derived = (Lineage<U>) derivation.apply(executor);
            derived.hasOtherExecutor = true;
            return derived;
        }
        Handover handover = new Handover(pool);
        CompletableFuture<U> derived = derivation.apply(handover);
        handover.belongsTo((Lineage<U>) derived);
        return derived;
    }
}
