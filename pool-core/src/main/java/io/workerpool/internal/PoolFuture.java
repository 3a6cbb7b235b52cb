package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.workerpool.Submitter;
import io.workerpool.spi.StageContext;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A pool's future, or a stage derived from one. It differs from the JDK's in two ways. A function runs in the context
 * of the thread that attached it. And it remembers which futures it needs, so that a worker's wait for it can be traced
 * to a job.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Its own callbacks only pass outcomes on.
class PoolFuture<T extends @Nullable Object> extends CompletableFuture<T> {

    /** What all the stages of a chain share. */
    static final class Origin {

        private final Spinner spinner = new Spinner();
        private final @Nullable Runnable beforeBlocking;

        /** Volatile: pairs with the read by each thread that attaches a stage. */
        volatile @Nullable Supplier<StageContext> contexts;

        Origin(@Nullable Runnable beforeBlocking) {
            this.beforeBlocking = beforeBlocking;
        }
    }

    /** The job at the start of the chain. Its worker may be in the callbacks that will complete this stage. */
    final @Nullable Job root;

    private final Origin origin;

    /** One thread at a time writes it. Volatile: pairs with addUnfinishedSources() in the deadlock detector. */
    private volatile @Nullable Link sources;

    PoolFuture(Origin origin, @Nullable Job root) {
        this.origin = origin;
        this.root = root;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        PoolFuture<U> derived = new PoolFuture<>(origin, root);
        derived.needs(this);
        return derived;
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        if (mustBlock()) {
            FutureWait.await(this, Deadline.UNLIMITED);
        }
        try {
            return super.get();
        } catch (ExecutionException failed) {
            throw asThrownByGet(failed);
        }
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        long nanos = unit.toNanos(timeout);
        if (!isDone() && nanos > 0) {
            Deadline deadline = Deadline.after(nanos);
            if (mustBlock()) {
                FutureWait.await(this, deadline.remaining());
            }
            nanos = deadline.remaining();
        }
        try {
            return super.get(nanos, NANOSECONDS);
        } catch (ExecutionException failed) {
            throw asThrownByGet(failed);
        }
    }

    @Override
    public T join() {
        if (mustBlock()) {
            FutureWait.awaitUninterruptibly(this);
        }
        return super.join();
    }

    ExecutionException asThrownByGet(ExecutionException usual) {
        return usual;
    }

    /** Blocks as the JDK does, unseen by the deadlock detector. */
    final void block(long nanos) throws InterruptedException {
        try {
            super.get(nanos, NANOSECONDS);
        } catch (TimeoutException | ExecutionException | CancellationException reportedByCaller) {
            // The caller asks for the outcome afterwards.
        }
    }

    private boolean mustBlock() {
        if (isDone()) {
            return false;
        }
        if (origin.beforeBlocking != null) {
            origin.beforeBlocking.run();
        }
        return !origin.spinner.spinUntil(this::isDone, 0);
    }

    /** As {@code isDone}, but it never waits or runs callbacks. */
    final boolean hasResult() {
        return super.isDone();
    }

    /** Completes this future as that one completes. */
    final void follow(CompletableFuture<T> source) {
        needs(source);
        onCompletion(
                source,
                (result, failure) -> Trampoline.run(() -> {
                    if (failure == null) {
                        complete(result);
                    } else {
                        boolean asItIs =
                                failure instanceof CompletionException || failure instanceof CancellationException;
                        completeExceptionally(asItIs ? failure : wrap(failure));
                    }
                }));
    }

    /** The usual constructor calls the failure's {@code toString}, which may be broken. */
    static CompletionException wrap(Throwable failure) {
        try {
            return new CompletionException(failure);
        } catch (RuntimeException | StackOverflowError | AssertionError unprintable) {
            return new CompletionException(failure.getClass().getName(), failure);
        }
    }

    /** Attaches a callback of the pool's own, which takes no context. */
    static <V> void onCompletion(CompletableFuture<V> source, BiConsumer<? super V, ? super Throwable> callback) {
        if (source instanceof PoolFuture<V> ours) {
            ours.whenCompleteAsItIs(callback);
        } else {
            source.whenComplete(callback);
        }
    }

    private void whenCompleteAsItIs(BiConsumer<? super T, ? super Throwable> callback) {
        super.whenComplete(callback);
    }

    /** Notes that this future waits for that one, if it is a pool's. */
    final void needs(@Nullable CompletionStage<?> source) {
        if (source instanceof PoolFuture<?> ours && !ours.hasResult()) {
            add(new Link()).to(ours);
        }
    }

    /** Returns false if there are none. */
    final boolean addUnfinishedSources(Collection<PoolFuture<?>> found) {
        boolean any = false;
        for (Link link = sources; link != null; link = link.older) {
            WeakReference<PoolFuture<?>> target = link.target;
            PoolFuture<?> source = target == null ? null : target.get();
            if (source != null && !source.hasResult()) {
                found.add(source);
                any = true;
            }
        }
        return any;
    }

    private Link add(Link link) {
        link.older = sources;
        sources = link;
        return link;
    }

    @Override
    public <U> CompletableFuture<U> thenApply(Function<? super T, ? extends U> action) {
        return super.thenApply(attachedUnlessDone().function(action));
    }

    @Override
    public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> action) {
        return thenApplyAsync(action, defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> action, Executor executor) {
        return on(executor, via -> super.thenApplyAsync(attached().function(action), via));
    }

    @Override
    public CompletableFuture<Void> thenAccept(Consumer<? super T> action) {
        return super.thenAccept(attachedUnlessDone().consumer(action));
    }

    @Override
    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> action) {
        return thenAcceptAsync(action, defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> action, Executor executor) {
        return on(executor, via -> super.thenAcceptAsync(attached().consumer(action), via));
    }

    @Override
    public CompletableFuture<Void> thenRun(Runnable action) {
        return super.thenRun(attachedUnlessDone().runnable(action));
    }

    @Override
    public CompletableFuture<Void> thenRunAsync(Runnable action) {
        return thenRunAsync(action, defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> thenRunAsync(Runnable action, Executor executor) {
        return on(executor, via -> super.thenRunAsync(attached().runnable(action), via));
    }

    @Override
    public <U> CompletableFuture<U> handle(BiFunction<? super T, Throwable, ? extends U> action) {
        return super.handle(attachedUnlessDone().biFunction(action));
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(BiFunction<? super T, Throwable, ? extends U> action) {
        return handleAsync(action, defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(
            BiFunction<? super T, Throwable, ? extends U> action, Executor executor) {
        return on(executor, via -> super.handleAsync(attached().biFunction(action), via));
    }

    @Override
    public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> action) {
        return super.whenComplete(attachedUnlessDone().biConsumer(action));
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action) {
        return whenCompleteAsync(action, defaultExecutor());
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action, Executor executor) {
        return on(executor, via -> super.whenCompleteAsync(attached().biConsumer(action), via));
    }

    @Override
    public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> action) {
        return super.exceptionally(attachedUnlessDone().function(action));
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> action) {
        return exceptionallyAsync(action, defaultExecutor());
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> action, Executor executor) {
        return on(executor, via -> super.exceptionallyAsync(attached().function(action), via));
    }

    @Override
    public <U> CompletableFuture<U> thenCompose(Function<? super T, ? extends CompletionStage<U>> action) {
        return composed(attachedUnlessDone().function(action), next -> super.thenCompose(next));
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(Function<? super T, ? extends CompletionStage<U>> action) {
        return thenComposeAsync(action, defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(
            Function<? super T, ? extends CompletionStage<U>> action, Executor executor) {
        return composed(attached().function(action), next -> on(executor, via -> super.thenComposeAsync(next, via)));
    }

    @Override
    public CompletableFuture<T> exceptionallyCompose(Function<Throwable, ? extends CompletionStage<T>> action) {
        return composed(attachedUnlessDone().function(action), next -> super.exceptionallyCompose(next));
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(Function<Throwable, ? extends CompletionStage<T>> action) {
        return exceptionallyComposeAsync(action, defaultExecutor());
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(
            Function<Throwable, ? extends CompletionStage<T>> action, Executor executor) {
        return composed(
                attached().function(action), next -> on(executor, via -> super.exceptionallyComposeAsync(next, via)));
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombine(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> action) {
        return needing(other, super.thenCombine(other, attached().biFunction(action)));
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> action) {
        return thenCombineAsync(other, action, defaultExecutor());
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other,
            BiFunction<? super T, ? super U, ? extends V> action,
            Executor executor) {
        return needing(
                other,
                on(executor, via -> super.thenCombineAsync(other, attached().biFunction(action), via)));
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBoth(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return needing(other, super.thenAcceptBoth(other, attached().biConsumer(action)));
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return thenAcceptBothAsync(other, action, defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action, Executor executor) {
        return needing(
                other,
                on(executor, via -> super.thenAcceptBothAsync(other, attached().biConsumer(action), via)));
    }

    @Override
    public CompletableFuture<Void> runAfterBoth(CompletionStage<?> other, Runnable action) {
        return needing(other, super.runAfterBoth(other, attached().runnable(action)));
    }

    @Override
    public CompletableFuture<Void> runAfterBothAsync(CompletionStage<?> other, Runnable action) {
        return runAfterBothAsync(other, action, defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> runAfterBothAsync(CompletionStage<?> other, Runnable action, Executor executor) {
        return needing(
                other,
                on(executor, via -> super.runAfterBothAsync(other, attached().runnable(action), via)));
    }

    @Override
    public <U> CompletableFuture<U> applyToEither(CompletionStage<? extends T> other, Function<? super T, U> action) {
        return needing(
                other, super.applyToEither(ours(other), attachedUnlessDone().function(action)));
    }

    @Override
    public <U> CompletableFuture<U> applyToEitherAsync(
            CompletionStage<? extends T> other, Function<? super T, U> action) {
        return applyToEitherAsync(other, action, defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> applyToEitherAsync(
            CompletionStage<? extends T> other, Function<? super T, U> action, Executor executor) {
        return needing(
                other,
                on(
                        executor,
                        via -> super.applyToEitherAsync(ours(other), attached().function(action), via)));
    }

    @Override
    public CompletableFuture<Void> acceptEither(CompletionStage<? extends T> other, Consumer<? super T> action) {
        return needing(
                other, super.acceptEither(ours(other), attachedUnlessDone().consumer(action)));
    }

    @Override
    public CompletableFuture<Void> acceptEitherAsync(CompletionStage<? extends T> other, Consumer<? super T> action) {
        return acceptEitherAsync(other, action, defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> acceptEitherAsync(
            CompletionStage<? extends T> other, Consumer<? super T> action, Executor executor) {
        return needing(
                other,
                on(
                        executor,
                        via -> super.acceptEitherAsync(ours(other), attached().consumer(action), via)));
    }

    @Override
    public CompletableFuture<Void> runAfterEither(CompletionStage<?> other, Runnable action) {
        return needing(
                other, super.runAfterEither(ours(other), attachedUnlessDone().runnable(action)));
    }

    @Override
    public CompletableFuture<Void> runAfterEitherAsync(CompletionStage<?> other, Runnable action) {
        return runAfterEitherAsync(other, action, defaultExecutor());
    }

    @Override
    public CompletableFuture<Void> runAfterEitherAsync(CompletionStage<?> other, Runnable action, Executor executor) {
        return needing(
                other,
                on(
                        executor,
                        via -> super.runAfterEitherAsync(ours(other), attached().runnable(action), via)));
    }

    private StageFunctions attached() {
        Supplier<StageContext> contexts = origin.contexts;
        return contexts == null ? StageFunctions.AS_THEY_ARE : new StageFunctions(contexts.get());
    }

    /** On a future that is done, the function runs at once on the attaching thread. */
    private StageFunctions attachedUnlessDone() {
        return hasResult() ? StageFunctions.AS_THEY_ARE : attached();
    }

    /** The JDK derives an "either" stage from the other future if only that one is done. */
    private <U> CompletionStage<U> ours(CompletionStage<U> other) {
        return other instanceof PoolFuture<?> || !other.toCompletableFuture().isDone() ? other : mirror(other);
    }

    private <U> PoolFuture<U> mirror(CompletionStage<U> plain) {
        PoolFuture<Boolean> done = new PoolFuture<>(origin, null);
        done.complete(true);
        return (PoolFuture<U>) done.thenCompose(unused -> plain);
    }

    private <U> PoolFuture<U> needing(CompletionStage<?> other, CompletableFuture<U> derived) {
        PoolFuture<U> stage = derived instanceof PoolFuture<U> ours ? ours : mirror(derived);
        stage.needs(other);
        return stage;
    }

    /** The link comes first, because {@code action} may run before the derived future exists. */
    private static <A, U> CompletableFuture<U> composed(
            Function<? super A, ? extends CompletionStage<U>> action,
            Function<Function<A, CompletionStage<U>>, CompletableFuture<U>> composition) {
        Link link = new Link();
        CompletableFuture<U> derived = composition.apply(argument -> {
            CompletionStage<U> inner = action.apply(argument);
            link.to(inner);
            return inner;
        });
        ((PoolFuture<U>) derived).add(link);
        return derived;
    }

    /**
     * Hands a stage's function to a pool as a task with a future. Given to {@code execute}, it could not be traced, and
     * the stage would stay incomplete if the pool stopped before it ran.
     */
    private static <U> CompletableFuture<U> on(Executor executor, Function<Executor, CompletableFuture<U>> derivation) {
        if (!(executor instanceof Submitter pool)) {
            return derivation.apply(executor);
        }
        Link link = new Link();
        // It holds the failure, because the task may end before the stage exists.
        CompletableFuture<Throwable> lost = new CompletableFuture<>();
        CompletableFuture<U> derived = derivation.apply(function -> {
            CompletableFuture<?> task = pool.submit(function);
            link.to(task);
            onCompletion(task, (result, failure) -> {
                if (failure != null) {
                    lost.complete(failure);
                }
            });
        });
        if (derived instanceof PoolFuture<U> stage) {
            stage.add(link);
        }
        lost.thenAccept(derived::completeExceptionally);
        return derived;
    }

    /** One entry in a future's list of those that it needs. It can be listed before its source is known. */
    private static final class Link {

        /** Published by the write that lists this link. */
        @Nullable
        Link older;

        /**
         * Weak, or the end of an ever-growing chain of stages would keep all of it alive. Whatever will complete an
         * unfinished source keeps that alive. Volatile: pairs with addUnfinishedSources().
         */
        volatile @Nullable WeakReference<PoolFuture<?>> target;

        void to(@Nullable CompletionStage<?> source) {
            if (source instanceof PoolFuture<?> ours) {
                target = new WeakReference<>(ours);
            }
        }
    }
}
