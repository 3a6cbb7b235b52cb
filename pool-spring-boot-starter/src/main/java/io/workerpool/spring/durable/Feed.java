package io.workerpool.spring.durable;

import io.workerpool.Pool;
import io.workerpool.PoolStats;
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

    private final Pool pool;
    private final Payloads payloads;
    private final Consumer<Settlement> whenSettled;
    private final boolean rateLimited;
    private final List<Line> lines = new CopyOnWriteArrayList<>();
    private final Set<Claim> claims = ConcurrentHashMap.newKeySet();
    private final AtomicInteger quickCalls = new AtomicInteger();

    // Of the claiming thread.
    private long endedLastRound;
    private int firstLine;

    Feed(Pool pool, Payloads payloads, Consumer<Settlement> whenSettled) {
        this.pool = pool;
        this.payloads = payloads;
        this.whenSettled = whenSettled;
        this.rateLimited = pool.settings().containsKey("rate-limit.starts");
    }

    void add(Line line) {
        lines.add(line);
    }

    /** Claims what the pool can take, in even shares of the methods that have calls. */
    void claim(Consumer<Claim> claimed) {
        List<Line> due = new ArrayList<>(lines.stream().filter(Line::mayBeDue).toList());
        int wanted = due.isEmpty() ? 0 : wanted();
        if (wanted > 0) {
            Collections.rotate(due, firstLine++);
        }
        for (int index = 0; index < due.size() && wanted > 0; index++) {
            Line line = due.get(index);
            wanted -= line.claim(Math.max(1, wanted / (due.size() - index)), row -> {
                Claim claim = new Claim(row, line.method, payloads, this::settled);
                claims.add(claim);
                claimed.accept(claim);
            });
        }
    }

    /** Tells whether there is reason to look again soon, since nothing announces that the pool has room or is paused. */
    boolean isHeldBack() {
        return !pool.isShutdown()
                && (lines.stream().anyMatch(Line::mayBeDue) || claims.stream().anyMatch(Claim::isWaiting));
    }

    /** Hands back the claims that have waited longer than that, or all that wait if the pool is paused. */
    void withdrawWaiting(long longestNanos) {
        boolean paused = pool.isPaused();
        for (Claim claim : claims) {
            if (claim.isWaiting() && (paused || claim.ageNanos() >= longestNanos)) {
                claim.withdraw();
            }
        }
    }

    private int wanted() {
        if (pool.isPaused() || pool.isShutdown()) {
            return 0;
        }
        int free = pool.freePlaces();
        if (rateLimited) {
            return Math.min(free, MOST_AT_ONCE);
        }
        PoolStats stats = pool.stats();
        long ended = stats.succeeded() + stats.failed() + stats.timedOut() + stats.cancelled();
        // One claim stands in a queue that moves, or steady in-memory work would keep stored calls out for good.
        int inLine = free == 0 && stats.queueDepth() > 0 && ended != endedLastRound ? 1 : 0;
        endedLastRound = ended;
        long ahead = Math.max(inLine, Math.min(quickCalls.getAndSet(0), stats.capacity()))
                - claims.stream().filter(Claim::isWaiting).count();
        long room = (long) stats.capacity() + stats.queueCapacity() - (stats.accepted() - ended);
        return (int) Math.max(0, Math.min(Math.min(free + Math.max(0, ahead), room), MOST_AT_ONCE));
    }

    private void settled(Claim claim, Settlement settlement) {
        if (settlement instanceof Settlement.Succeeded && claim.ageNanos() < QUICK_NANOS) {
            quickCalls.incrementAndGet();
        }
        claims.remove(claim);
        whenSettled.accept(settlement);
    }
}
