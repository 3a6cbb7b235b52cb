package io.workerpool.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The deadlock detector: one search through who waits for whom. */
final class WaitGraph {

    /*
     * A blocked worker leads to the jobs that it waits for, or to a pool where it needs a permit. A job leads to the
     * worker that runs it, to the holders of its key, or to the pool in whose queue it is. A pool in which nothing can
     * start leads to all its workers. Any one cause that moves may be enough, so a worker is stuck only when no path
     * from it reaches anything that moves.
     *
     * Running an awaited job on a stand-in is preferred to adding one beyond the bound: it makes the backlog smaller.
     *
     * The search takes no lock, so what it sees may never have been true at once. A needless stand-in does no harm,
     * as it looks again and only borrows a blocked worker's place. The bound is exceeded only after a second search has
     * found the very same waits, which have then all lasted throughout.
     */

    interface Node {

        /** Adds what has to move for this to move. Returns false if it moves by itself. */
        boolean addCauses(WaitGraph graph);
    }

    private record Edge(Worker waiter, Node cause) {}

    /** The pool in whose queue the search looks for an awaited entry, if it is that kind of search. */
    private final @Nullable Engine target;

    private final Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>(8));
    private final Deque<Edge> open = new ArrayDeque<>(8);
    private final List<Wait> waits = new ArrayList<>();
    private final List<Engine> poolsWithAwaitedEntries = new ArrayList<>();
    private boolean acceptsGuesses = true;
    private boolean foundMovement;
    private @Nullable Worker waiter;
    private @Nullable Object found;

    WaitGraph(@Nullable Engine target) {
        this.target = target;
    }

    static void endDeadlockOf(Worker worker) {
        WaitGraph graph = new WaitGraph(null).explore(worker, node -> false);
        boolean compensated = false;
        for (Engine pool : graph.poolsWithAwaitedEntries) {
            compensated |= pool.compensation.startIfStalled();
        }
        if (compensated || graph.foundMovement || graph.waits.stream().noneMatch(Wait::canExceedBound)) {
            return;
        }
        WaitGraph again = new WaitGraph(null).explore(worker, node -> false);
        if (!again.foundMovement && again.waits.equals(graph.waits)) {
            graph.waits.stream().filter(Wait::canExceedBound).forEach(Wait::exceedBoundToEndDeadlock);
        }
    }

    /** Tells whether that worker's task cannot end before {@code other}'s does, or before the JVM has exited. */
    static boolean isHeldUpBy(Worker worker, @Nullable Worker other) {
        return leadsOnlyTo(new WaitGraph(null), worker, worker, other);
    }

    /** Tells whether that job is sure not to start before the waiter's task has ended. */
    static boolean isSurelyBehind(Job job, Worker waiter) {
        WaitGraph graph = new WaitGraph(null);
        graph.acceptsGuesses = false;
        return leadsOnlyTo(graph, waiter, job, waiter);
    }

    private static boolean leadsOnlyTo(WaitGraph graph, Worker waiter, Node start, @Nullable Worker other) {
        List<Node> ends = new ArrayList<>();
        graph.waiter = waiter;
        graph.add(start);
        graph.exploreRest(node -> {
            boolean isEnd = node instanceof Engine || (node instanceof Worker worker && isOrAwaits(worker, other));
            return isEnd && ends.add(node);
        });
        return !graph.foundMovement && !ends.isEmpty() && ends.stream().noneMatch(Engine.class::isInstance);
    }

    private static boolean isOrAwaits(Worker worker, @Nullable Worker other) {
        Watch watch = worker.watch;
        return worker == other
                || worker.isExitingJvm
                || (watch != null && other != null && watch.wait.awaitsAllOf(other.engine));
    }

    /** Returns an entry in the target's queue that the worker waits for, but none that an earlier call has led to. */
    @Nullable
    Object findAwaitedEntry(Worker worker) {
        found = null;
        open.clear();
        explore(worker, node -> false);
        return found;
    }

    /** Returns the worker that waits directly for the entry that was found. */
    Worker lastWaiter() {
        return requireNonNull(waiter);
    }

    void add(Node cause) {
        if (cause != target && seen.add(cause)) {
            open.add(new Edge(lastWaiter(), cause));
        }
    }

    boolean addWait(Wait wait) {
        waits.add(wait);
        return wait.addCauses(this);
    }

    void addQueued(Object entry, Engine pool) {
        if (pool == target) {
            found = found == null ? entry : found;
        } else if (!poolsWithAwaitedEntries.contains(pool)) {
            poolsWithAwaitedEntries.add(pool);
        }
        add(pool);
    }

    /** Tells whether a wait on a plain future may be taken for one on the task's children. */
    boolean acceptsGuesses() {
        return acceptsGuesses;
    }

    /** Tells whether one queued job of that pool is all that the search needs, of however many there are. */
    boolean isContentWith(Engine pool) {
        return target == null || target == pool;
    }

    private WaitGraph explore(Worker start, Predicate<Node> isEnd) {
        waiter = start;
        add(start);
        exploreRest(isEnd);
        return this;
    }

    private void exploreRest(Predicate<Node> isEnd) {
        while (found == null && !open.isEmpty()) {
            Edge edge = open.remove();
            waiter = edge.cause instanceof Worker worker ? worker : edge.waiter;
            if (!isEnd.test(edge.cause) && !edge.cause.addCauses(this)) {
                foundMovement = true;
            }
        }
    }
}
