package io.workerpool.internal.ordering;

import io.workerpool.Priority;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The tasks that are ready to start, in one queue for each priority. */
public final class Lanes {

    /** Both lower levels can fall due together, which makes one of them every twentieth start. */
    private static final int MOST_TIMES_PASSED_OVER = 18;

    final Brake brake = new Brake();

    private final TaskQueue high = new TaskQueue(brake);
    private final TaskQueue normal = new TaskQueue(brake);
    private final TaskQueue low = new TaskQueue(brake);
    private final List<TaskQueue> all = List.of(high, normal, low);
    private final AtomicInteger normalPassedOver = new AtomicInteger();
    private final AtomicInteger lowPassedOver = new AtomicInteger();

    /** Volatile: set before the first such task is queued, so that whoever must see the task looks for it. */
    private volatile boolean prioritiesUsed;

    /** Returns false once sealed. */
    public boolean offer(Object entry, @Nullable Placed placed, Priority priority) {
        if (priority != Priority.NORMAL && !prioritiesUsed) {
            prioritiesUsed = true;
        }
        return of(priority).offer(entry, placed);
    }

    public TaskQueue of(Priority priority) {
        return priority == Priority.NORMAL ? normal : priority == Priority.HIGH ? high : low;
    }

    /** As {@link TaskQueue#find}, from the highest level down. */
    public @Nullable Object find(Predicate<Object> wanted, boolean take) {
        for (TaskQueue lane : all) {
            Object entry = lane.find(wanted, take);
            if (entry != null) {
                return entry;
            }
        }
        return null;
    }

    public boolean hasEntries() {
        return normal.hasEntries() || (prioritiesUsed && (high.hasEntries() || low.hasEntries()));
    }

    @Nullable
    Object poll() {
        if (!prioritiesUsed) {
            return normal.poll();
        }
        // Or else a brake that came off between two lanes would let the lower one go first.
        return brake.isOn() ? null : pollByPriority();
    }

    /** Stops taking tasks, and takes out those that are there. */
    void seal(List<Object> entries) {
        all.forEach(TaskQueue::seal);
        all.forEach(lane -> lane.drainTo(entries));
    }

    private @Nullable Object pollByPriority() {
        Object entry = pollIfDue(normal, normalPassedOver);
        if (entry != null) {
            passOver(low, lowPassedOver);
            return entry;
        }
        entry = pollIfDue(low, lowPassedOver);
        if (entry != null) {
            passOver(normal, normalPassedOver);
            return entry;
        }
        entry = high.poll();
        if (entry != null) {
            passOver(normal, normalPassedOver);
            passOver(low, lowPassedOver);
            return entry;
        }
        entry = serve(normal, normalPassedOver);
        if (entry != null) {
            passOver(low, lowPassedOver);
            return entry;
        }
        return serve(low, lowPassedOver);
    }

    private static @Nullable Object pollIfDue(TaskQueue lane, AtomicInteger passedOver) {
        return passedOver.get() >= MOST_TIMES_PASSED_OVER ? serve(lane, passedOver) : null;
    }

    private static @Nullable Object serve(TaskQueue lane, AtomicInteger passedOver) {
        if (passedOver.get() != 0) {
            passedOver.set(0);
        }
        return lane.poll();
    }

    private static void passOver(TaskQueue lane, AtomicInteger passedOver) {
        if (lane.hasEntries()) {
            passedOver.incrementAndGet();
        }
    }
}
