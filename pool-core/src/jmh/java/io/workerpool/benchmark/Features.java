package io.workerpool.benchmark;

import com.google.common.util.concurrent.MoreExecutors;
import io.workerpool.Pool;
import io.workerpool.Priority;
import io.workerpool.Submitter;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Executors that give every task a feature: the pool's own, or what a user would write on a JDK pool. */
final class Features {

    private static final Duration NEVER_REACHED = Duration.ofMinutes(1);

    private Features() {}

    /** Each task has one of that many keys, at random. The peer never forgets a key, which saves it work. */
    static Executor keys(int count, Contender contender, int workers, int queue) throws Exception {
        Integer[] keys = IntStream.range(0, count).boxed().toArray(Integer[]::new);
        if (contender == Contender.POOL) {
            Pool pool = Pool.of(workers, queue);
            return task -> pool.withKey(anyOf(keys)).execute(task);
        }
        // The semaphore is the bound, so the JDK pool's queue has room for every task.
        Executor jdk = contender.start(workers, workers + queue);
        Map<Integer, Executor> lines = new ConcurrentHashMap<>();
        return Contender.holding(workers + queue, task -> {
            Integer key = anyOf(keys);
            Executor line = lines.get(key);
            (line != null ? line : lines.computeIfAbsent(key, unused -> MoreExecutors.newSequentialExecutor(jdk)))
                    .execute(task);
        });
    }

    /** Each task has one of the three priorities, at random. */
    static Executor priorities(Contender contender, int workers, int queue) {
        Priority[] levels = Priority.values();
        if (contender == Contender.POOL) {
            Pool pool = Pool.of(workers, queue);
            Submitter[] views = Arrays.stream(levels).map(pool::withPriority).toArray(Submitter[]::new);
            return task -> anyOf(views).execute(task);
        }
        var jdk = new ThreadPoolExecutor(workers, workers, 60, TimeUnit.SECONDS, new PriorityBlockingQueue<>());
        var arrivals = new AtomicLong();
        return Contender.holding(
                workers + queue, task -> jdk.execute(new Ranked(anyOf(levels), arrivals.getAndIncrement(), task)));
    }

    static Executor runTimeout(Contender contender, int workers, int queue) throws Exception {
        Executor executor = contender.start(workers, queue);
        if (executor instanceof Pool pool) {
            return pool.withRunTimeout(NEVER_REACHED);
        }
        var timer = new ScheduledThreadPoolExecutor(1);
        timer.setRemoveOnCancelPolicy(true);
        return task -> executor.execute(() -> {
            var future = new FutureTask<>(task, true);
            Future<?> alarm = timer.schedule(() -> future.cancel(true), NEVER_REACHED.toNanos(), TimeUnit.NANOSECONDS);
            future.run();
            alarm.cancel(false);
        });
    }

    private static <T> T anyOf(T[] choices) {
        return choices[ThreadLocalRandom.current().nextInt(choices.length)];
    }

    private record Ranked(Priority priority, long arrival, Runnable task) implements Runnable, Comparable<Ranked> {

        @Override
        public void run() {
            task.run();
        }

        @Override
        public int compareTo(Ranked other) {
            return priority == other.priority
                    ? Long.compare(arrival, other.arrival)
                    : priority.compareTo(other.priority);
        }
    }
}
