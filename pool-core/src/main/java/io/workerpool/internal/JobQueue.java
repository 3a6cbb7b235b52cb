package io.workerpool.internal;

import io.workerpool.Priority;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that are ready to start, in one queue for each priority, behind the gate and the rate limit. An entry is a
 * {@link Job}, or the user's own task if that needs nothing but to be run.
 */
final class JobQueue {

    /**
     * Keeps tasks in the queue. A worker looks here after it has seen a task and before it takes it, so a task that is
     * added once the gate is shut is never taken.
     */
    static final class Gate {

        // Volatile: each pairs with the read in isShut(), which follows the read of the queue's slot.
        volatile boolean paused;
        volatile boolean tooManyWorkers;

        boolean isShut() {
            return paused || tooManyWorkers;
        }
    }

    /** Both lower levels can fall due together, which makes one of them every twentieth start. */
    private static final int MOST_TIMES_PASSED_OVER = 18;

    final Gate gate = new Gate();

    private final @Nullable RateLimiter rateLimiter;
    private final Supplier<@Nullable Object> poller = this::pollInOrder;
    private final SegmentedQueue high = new SegmentedQueue(gate);
    private final SegmentedQueue normal = new SegmentedQueue(gate);
    private final SegmentedQueue low = new SegmentedQueue(gate);
    private final List<SegmentedQueue> levels = List.of(high, normal, low);
    private final AtomicInteger normalPassedOver = new AtomicInteger();
    private final AtomicInteger lowPassedOver = new AtomicInteger();

    /** Volatile: set before the first such task is queued, so that whoever must see the task looks for it. */
    private volatile boolean prioritiesUsed;

    JobQueue(@Nullable RateLimiter rateLimiter) {
        this.rateLimiter = rateLimiter;
    }

    /** Returns false once sealed. */
    boolean offer(Job job) {
        return offer(job, job, job.policy.priority());
    }

    boolean offer(Object entry, SegmentedQueue.@Nullable Position position, Priority priority) {
        if (priority != Priority.NORMAL && !prioritiesUsed) {
            prioritiesUsed = true;
        }
        return levelOf(priority).offer(entry, position);
    }

    /** Takes the next entry that may start now. */
    @Nullable
    Object poll() {
        return rateLimiter == null ? pollInOrder() : rateLimiter.start(poller);
    }

    /** Takes that entry ahead of its turn, if the rate limit allows a start and the pool is not paused. */
    boolean takeOutOfTurn(Object entry) {
        Supplier<@Nullable Object> take = () -> !gate.paused && remove(entry) ? entry : null;
        return (rateLimiter == null ? take.get() : rateLimiter.start(take)) != null;
    }

    /** Returns false if the entry is not in the queue. A job knows its position, and a bare task is searched for. */
    boolean remove(Object entry) {
        if (entry instanceof Job job) {
            return levelOf(job.policy.priority()).remove(job, job);
        }
        return levels.stream().anyMatch(level -> level.find(queued -> queued == entry, true) != null);
    }

    /** Returns the first entry that matches, from the highest level down. */
    @Nullable
    Object find(Predicate<Object> wanted) {
        return levels.stream()
                .map(level -> level.find(wanted, false))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    boolean hasEntries() {
        return normal.hasEntries() || (prioritiesUsed && (high.hasEntries() || low.hasEntries()));
    }

    boolean hasReadyEntry() {
        return hasEntries() && !gate.paused && (rateLimiter == null || rateLimiter.allowsStart());
    }

    /** Tells whether a job that became ready now would be the next to start, at once. */
    boolean isClear() {
        return rateLimiter == null && !hasEntries() && !gate.isShut();
    }

    long timeUntilStart() {
        return rateLimiter == null ? 0 : rateLimiter.timeUntilStart();
    }

    /** Returns how many starts a pause and the rate limit leave. */
    int startsAllowed() {
        if (gate.paused) {
            return 0;
        }
        return rateLimiter == null ? Integer.MAX_VALUE : rateLimiter.startsLeft();
    }

    /** Stops taking entries, and takes out those that are there. */
    List<Object> seal() {
        List<Object> entries = new ArrayList<>();
        levels.forEach(SegmentedQueue::seal);
        levels.forEach(level -> level.drainTo(entries));
        return entries;
    }

    private SegmentedQueue levelOf(Priority priority) {
        return priority == Priority.NORMAL ? normal : priority == Priority.HIGH ? high : low;
    }

    private @Nullable Object pollInOrder() {
        if (!prioritiesUsed) {
            return normal.poll();
        }
        // Or else a gate that opened between two levels would let the lower one go first.
        if (gate.isShut()) {
            return null;
        }
        Object entry = normalPassedOver.get() >= MOST_TIMES_PASSED_OVER ? serve(normal) : null;
        if (entry == null && lowPassedOver.get() >= MOST_TIMES_PASSED_OVER) {
            entry = serve(low);
        }
        entry = entry != null ? entry : serve(high);
        entry = entry != null ? entry : serve(normal);
        return entry != null ? entry : serve(low);
    }

    private @Nullable Object serve(SegmentedQueue level) {
        Object entry = level.poll();
        count(normal, normalPassedOver, level, entry != null);
        count(low, lowPassedOver, level, entry != null);
        return entry;
    }

    private static void count(SegmentedQueue level, AtomicInteger passedOver, SegmentedQueue served, boolean started) {
        if (level == served) {
            if (passedOver.get() != 0) {
                passedOver.set(0);
            }
        } else if (started && level.hasEntries()) {
            passedOver.incrementAndGet();
        }
    }
}
