package io.workerpool.internal.outcome;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A future that remembers which futures it waits for, so that a wait on it can be traced to a task. The overrides are
 * the methods that bring in a second future which must complete too.
 */
abstract class Lineage<T extends @Nullable Object> extends CompletableFuture<T> {

    /** One thread at a time writes it. Volatile: pairs with unfinishedSource() in a deadlock check. */
    private volatile @Nullable Link sources;

    /** Notes that this future waits for that one, if it is a pool's. */
    public final void needs(@Nullable CompletionStage<?> source) {
        if (source instanceof Lineage<?> lineage && !lineage.isDone()) {
            Link link = new Link();
            link.to(lineage);
            add(link);
        }
    }

    final @Nullable Lineage<?> unfinishedSource() {
        for (Link link = sources; link != null; link = link.older) {
            WeakReference<Lineage<?>> target = link.target;
            Lineage<?> source = target == null ? null : target.get();
            if (source != null && !source.isDone()) {
                return source;
            }
        }
        return null;
    }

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
        return composed(next, noted -> super.thenComposeAsync(noted, executor));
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
        return composed(next, noted -> super.exceptionallyComposeAsync(noted, executor));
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
        return needing(other, super.thenCombineAsync(other, action, executor));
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
        return needing(other, super.thenAcceptBothAsync(other, action, executor));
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
        return needing(other, super.runAfterBothAsync(other, action, executor));
    }

    private void add(Link link) {
        link.older = sources;
        sources = link;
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
            if (inner instanceof Lineage<?> lineage) {
                link.to(lineage);
            }
            return inner;
        });
        ((Lineage<U>) derived).add(link);
        return derived;
    }

    private static final class Link {

        /**
         * Weak, or the end of an ever-growing chain of stages would keep all of it alive. Whatever will complete an
         * unfinished source keeps that alive. Volatile: pairs with unfinishedSource().
         */
        volatile @Nullable WeakReference<Lineage<?>> target;

        @Nullable
        Link older;

        void to(Lineage<?> source) {
            target = new WeakReference<>(source);
        }
    }
}
