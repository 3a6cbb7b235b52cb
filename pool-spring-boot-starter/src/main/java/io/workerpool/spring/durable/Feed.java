package io.workerpool.spring.durable;

import io.workerpool.Pool;
import io.workerpool.PoolStats;
import io.workerpool.spi.PoolHooks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Decides how many rows one pool gets, and of which methods. Whatever it leaves stays free for other instances. */
final class Feed {

    private static final int MOST_AT_ONCE = 256;

    /** A call this short takes less time than claiming the next one does, so the next is claimed ahead. */
    private static final long QUICK_NANOS = 20_000_000;

    /** After a claim that did not start. A pool that keeps refusing, for want of threads say, must not spin the table. */
    private static final long REST_NANOS = 100_000_000;

    private final Pool pool;
    private final Payloads payloads;
    private final Consumer<Settlement> whenSettled;
    private final boolean rateLimited;
    private final List<Line> lines = new CopyOnWriteArrayList<>();
    private final Set<Claim> claims = ConcurrentHashMap.newKeySet();
    private final AtomicInteger quickCalls = new AtomicInteger();

    /** Volatile: pairs with the read in claim(), in the round that the settlement then starts. */
    private volatile long restUntil = System.nanoTime();

    // Of the claiming thread.
    private long endedLastRound;
    private long endedLastLook;
    private long lastMoved;
    private int firstLine;

    Feed(Pool pool, Payloads payloads, Consumer<Settlement> whenSettled) {
        this.pool = pool;
        this.payloads = payloads;
        this.whenSettled = whenSettled;
        this.rateLimited = PoolHooks.of(pool).map(PoolHooks::hasRateLimit).orElse(false);
    }

    void add(Line line) {
        lines.add(line);
    }

    /** Claims what the pool can take, in even shares of the methods that have calls. */
    void claim(Consumer<Claim> claimed) {
        List<Line> due = new ArrayList<>(lines.stream().filter(Line::mayBeDue).toList());
        // Taken in every round: calls that were quick a while ago say nothing about the pool now.
        int quick = quickCalls.getAndSet(0);
        int wanted = due.isEmpty() || System.nanoTime() - restUntil < 0 ? 0 : wanted(quick);
        if (wanted > 0) {
            Collections.rotate(due, firstLine++);
        }
        for (int index = 0; index < due.size() && wanted > 0; index++) {
            Line line = due.get(index);
            wanted -= line.claim(Math.max(1, wanted / (due.size() - index)), lease -> {
                Claim claim = new Claim(lease, line.method, payloads, this::settled);
                claims.add(claim);
                lastMoved = System.nanoTime();
                claimed.accept(claim);
            });
        }
    }

    /** Tells whether there is reason to look again soon, since nothing announces that the pool has room or is paused. */
    boolean isHeldBack() {
        return !pool.isShutdown()
                && (lines.stream().anyMatch(Line::mayBeDue) || claims.stream().anyMatch(Claim::isWaiting));
    }

    void withdrawWaiting() {
        claims.forEach(Claim::withdraw);
    }

    /**
     * Hands back the claims that wait in a paused pool, or in one that has ended no task for that long. In a queue that
     * moves a claim keeps its place, however long the queue: it would only start again at the back.
     */
    void withdrawIfStalled(Duration patience) {
        if (claims.stream().noneMatch(Claim::isWaiting)) {
            lastMoved = System.nanoTime();
            return;
        }
        long ended = ended(pool.stats());
        if (ended != endedLastLook) {
            endedLastLook = ended;
            lastMoved = System.nanoTime();
        }
        if (pool.isPaused() || System.nanoTime() - lastMoved >= patience.toNanos()) {
            withdrawWaiting();
        }
    }

    private int wanted(int quick) {
        if (pool.isPaused() || pool.isShutdown()) {
            return 0;
        }
        int free = pool.freePlaces();
        PoolStats stats = pool.stats();
        long ended = ended(stats);
        boolean heldByRate = rateLimited && stats.busyWorkers() < stats.capacity();
        // One claim stands in a queue that moves, or steady in-memory work would keep stored calls out for good.
        int inLine = free == 0 && !heldByRate && stats.queueDepth() > 0 && ended != endedLastRound ? 1 : 0;
        endedLastRound = ended;
        long ahead = Math.max(inLine, rateLimited ? 0 : Math.min(quick, stats.capacity()))
                - claims.stream().filter(Claim::isWaiting).count();
        long room = (long) stats.capacity() + stats.queueCapacity() - (stats.accepted() - ended - stats.cancelled());
        return (int) Math.max(0, Math.min(Math.min(free + Math.max(0, ahead), room), MOST_AT_ONCE));
    }

    /** Leaves out cancelled tasks, or a claim that is handed back would look like progress. */
    private static long ended(PoolStats stats) {
        return stats.succeeded() + stats.failed() + stats.timedOut();
    }

    private void settled(Claim claim, Settlement settlement) {
        if (settlement instanceof Settlement.Succeeded && claim.ageNanos() < QUICK_NANOS) {
            quickCalls.incrementAndGet();
        } else if (settlement instanceof Settlement.NotStarted) {
            restUntil = System.nanoTime() + REST_NANOS;
        }
        claims.remove(claim);
        whenSettled.accept(settlement);
    }
}
