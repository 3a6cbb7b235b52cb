package io.workerpool.internal.outcome;

import io.workerpool.internal.waiting.Runner;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A future that remembers which futures it waits for, so that a wait on it can be traced to a task. */
abstract class Lineage<T extends @Nullable Object> extends CompletableFuture<T> {

    /** A callback's task is near, and a finished chain that someone keeps can be long. */
    private static final int FUTURES_SEARCHED = 64;

    /** One thread at a time writes it. Volatile: pairs with addUnfinishedSources() in a deadlock check. */
    private volatile @Nullable Link sources;

    /** The start of the chain, since the stages in between can be collected. Set before this future is shared. */
    private @Nullable Link root;

    /** Whether its function goes to an executor that is not a pool, but may wrap one. Set before it is shared. */
    boolean hasOtherExecutor;

    /** Notes that this future waits for that one, if it is a pool's. */
    public final void needs(@Nullable CompletionStage<?> source) {
        if (source instanceof Lineage<?> lineage && !lineage.hasResult()) {
            Link link = new Link();
            link.to(lineage);
            add(link);
        }
    }

    final void derivesFrom(Lineage<?> parent) {
        needs(parent);
        root = parent.root == null ? sources : parent.root;
    }

    /** Returns the runner that is in the callbacks of this future, if it is a task's. */
    @Nullable
    Runner inCallbacks() {
        return null;
    }

    /** Returns another runner that is in the callbacks of a task before this future, on its way to completing it. */
    final @Nullable Runner completer(Runner waiter) {
        Deque<Lineage<?>> open = new ArrayDeque<>();
        open.add(this);
        for (int searched = 0; searched < FUTURES_SEARCHED && !open.isEmpty(); searched++) {
            Lineage<?> future = open.remove();
            Runner runner = future.inCallbacks();
            if (runner != null && runner != waiter) {
                return runner;
            }
            addSources(future.root, open);
            addSources(future.sources, open);
        }
        return null;
    }

    private static void addSources(@Nullable Link newest, Deque<Lineage<?>> found) {
        for (Link link = newest; link != null; link = link.older) {
            Lineage<?> source = link.source();
            if (source != null) {
                found.add(source);
            }
        }
    }

    /** Adds the unfinished futures that this one waits for, the oldest last. Returns false if there are none. */
    final boolean addUnfinishedSources(Deque<Lineage<?>> found) {
        int before = found.size();
        for (Link link = sources; link != null; link = link.older) {
            Lineage<?> source = link.source();
            if (source != null && !source.hasResult()) {
                found.add(source);
            }
        }
        return found.size() > before;
    }

    /** As {@code isDone}, but it never waits or runs callbacks, so the deadlock check can call it under its lock. */
    final boolean hasResult() {
        return super.isDone();
    }

    final void add(Link link) {
        link.older = sources;
        sources = link;
    }
}
