package io.workerpool.benchmark;

import io.workerpool.Pool;
import io.workerpool.Task;
import io.workerpool.TaskGroup;
import io.workerpool.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** What each submitter does, over and over. Every task ends by counting itself in the {@link Tally}. */
public enum Workload {
    EMPTY(1),
    /** Empty tasks through the pool's {@code addTask}. Peers have only {@code execute}. */
    ADD_TASK(1),
    /** Empty tasks through a timed {@code tryAddTask}. */
    TRY_ADD_TASK(1),
    /** Submit, and drop the future. */
    SUBMIT(1),
    /** {@code invokeAll} of 64. */
    INVOKE_ALL(64),
    /** Submit, then wait for the result. */
    ROUND_TRIP(1),
    /** Submit 64, then wait for all. */
    BATCH(64),
    WORK_1US(1, 1),
    WORK_20US(1, 20),
    /** As {@link #SUBMIT}, with that much work in each task. */
    SUBMIT_1US(1, 1),
    SUBMIT_10US(1, 10),
    SUBMIT_100US(1, 100),
    /** As {@link #KEYS_10}, with that much work in each task. */
    KEYS_1US(1, 1),
    KEYS_10US(1, 10),
    KEYS_100US(1, 100),
    SLEEP_1MS(1),
    /** One empty task every 500 microseconds. */
    TRICKLE(1),
    /** Tasks of 100 microseconds, evenly spaced so that one submitter keeps half the cores busy. */
    HALF_LOAD(1),
    IDLE(0),
    KEYS_10(1),
    KEYS_100K(1),
    PRIORITIES(1),
    /** Empty tasks with a run timeout that is never reached. */
    RUN_TIMEOUT(1),
    /** A group of 64, or {@code invokeAll}. */
    GROUP(64),
    /** A stream of 10,000 items through {@code map}, or a window of futures. */
    MAP(10_000),
    /** Sleeping for 10 ms, with the pool on virtual threads. */
    VIRTUAL_SLEEP(1);

    /** One step of one submitter. */
    interface Operation {
        void run() throws Exception;
    }

    private static final Callable<Boolean> EMPTY_CALL = () -> {
        Tally.countTask();
        return true;
    };

    final int tasksPerOperation;

    private final int microseconds;

    Workload(int tasksPerOperation) {
        this(tasksPerOperation, 0);
    }

    Workload(int tasksPerOperation, int microseconds) {
        this.microseconds = microseconds;
        this.tasksPerOperation = tasksPerOperation;
    }

    boolean hasInlineLimit() {
        return this == WORK_1US || this == WORK_20US;
    }

    Executor start(Contender contender, int workers, int queue) throws Exception {
        return switch (this) {
            case KEYS_10, KEYS_1US, KEYS_10US, KEYS_100US -> Features.keys(10, contender, workers, queue);
            case KEYS_100K -> Features.keys(100_000, contender, workers, queue);
            case PRIORITIES -> Features.priorities(contender, workers, queue);
            case RUN_TIMEOUT -> Features.runTimeout(contender, workers, queue);
            case VIRTUAL_SLEEP ->
                contender == Contender.POOL
                        ? Pool.builder("pool")
                                .capacity(workers)
                                .queueCapacity(queue)
                                .threads(Threads.VIRTUAL)
                                .build()
                        : contender.start(workers, queue);
            default -> contender.start(workers, queue);
        };
    }

    /** {@code bound} is how many tasks the executor holds. */
    Operation operation(Executor executor, Work work, int bound) {
        return switch (this) {
            case GROUP -> group((ExecutorService) executor, tasksPerOperation);
            case MAP -> map((ExecutorService) executor, tasksPerOperation, bound);
            case VIRTUAL_SLEEP -> execute(executor, () -> sleep(10));
            case EMPTY, KEYS_10, KEYS_100K, PRIORITIES, RUN_TIMEOUT -> execute(executor, Tally::countTask);
            case ADD_TASK ->
                executor instanceof Pool pool
                        ? addTask(pool, Tally::countTask)
                        : EMPTY.operation(executor, work, bound);
            case TRY_ADD_TASK ->
                executor instanceof Pool pool
                        ? tryAddTask(pool, Tally::countTask)
                        : EMPTY.operation(executor, work, bound);
            case SUBMIT -> submitAndDrop(executor, EMPTY_CALL);
            case INVOKE_ALL ->
                invokeAll((ExecutorService) executor, Collections.nCopies(tasksPerOperation, EMPTY_CALL));
            case ROUND_TRIP -> () -> submit(executor, EMPTY_CALL).get();
            case BATCH -> batch(executor, tasksPerOperation);
            case WORK_1US, WORK_20US, KEYS_1US, KEYS_10US, KEYS_100US -> execute(executor, work.task(microseconds));
            case SUBMIT_1US, SUBMIT_10US, SUBMIT_100US ->
                submitAndDrop(executor, Executors.callable(work.task(microseconds)));
            case SLEEP_1MS -> execute(executor, () -> sleep(1));
            case TRICKLE -> every(500_000, EMPTY.operation(executor, work, bound));
            case HALF_LOAD ->
                every(2 * 100_000 / Runtime.getRuntime().availableProcessors(), timeWait(executor, work.task(100)));
            case IDLE -> () -> TimeUnit.MILLISECONDS.sleep(10);
        };
    }

    private static Operation execute(Executor executor, Runnable task) {
        return () -> executor.execute(task);
    }

    private static Operation addTask(Pool pool, Task task) {
        return () -> pool.addTask(task);
    }

    private static Operation tryAddTask(Pool pool, Task task) {
        Duration wait = Duration.ofMinutes(1);
        return () -> {
            if (!pool.tryAddTask(task, wait)) {
                throw new IllegalStateException("The pool stayed full");
            }
        };
    }

    private static Operation submitAndDrop(Executor executor, Callable<?> task) {
        return () -> {
            Future<?> unused = submit(executor, task);
        };
    }

    /** Peers get a {@link FutureTask}, as from the JDK's own {@code submit}, which Jetty and a semaphore lack. */
    private static Future<?> submit(Executor executor, Callable<?> task) {
        if (executor instanceof Pool pool) {
            return pool.submit(task);
        }
        var future = new FutureTask<>(task);
        executor.execute(future);
        return future;
    }

    private static Operation batch(Executor executor, int size) {
        return () -> {
            var futures = new Future<?>[size];
            for (int i = 0; i < size; i++) {
                futures[i] = submit(executor, EMPTY_CALL);
            }
            for (Future<?> future : futures) {
                future.get();
            }
        };
    }

    private static Operation group(ExecutorService executor, int size) {
        List<Callable<Boolean>> tasks = Collections.nCopies(size, EMPTY_CALL);
        if (executor instanceof Pool pool) {
            return () -> {
                try (TaskGroup<Boolean> group = pool.group()) {
                    tasks.forEach(group::add);
                    group.join();
                }
            };
        }
        return invokeAll(executor, tasks);
    }

    private static Operation invokeAll(ExecutorService executor, List<Callable<Boolean>> tasks) {
        return () -> {
            for (Future<Boolean> future : executor.invokeAll(tasks)) {
                future.get();
            }
        };
    }

    private static Operation map(ExecutorService executor, int size, int width) {
        List<Callable<Boolean>> items = Collections.nCopies(size, EMPTY_CALL);
        if (executor instanceof Pool pool) {
            return () -> pool.map(items.stream(), Callable::call).forEach(result -> {});
        }
        return () -> {
            Deque<Future<Boolean>> window = new ArrayDeque<>();
            for (Callable<Boolean> item : items) {
                if (window.size() == width) {
                    window.remove().get();
                }
                window.add(executor.submit(item));
            }
            for (Future<Boolean> future : window) {
                future.get();
            }
        };
    }

    private static Operation timeWait(Executor executor, Runnable task) {
        return () -> {
            long submitted = System.nanoTime();
            executor.execute(() -> {
                Tally.recordWait(System.nanoTime() - submitted);
                task.run();
            });
        };
    }

    /** Keeps to a timetable, so that oversleeping does not lower the rate. It sleeps: spinning would take a core. */
    private static Operation every(long periodNanos, Operation operation) {
        return new Operation() {
            private long due = System.nanoTime();

            @Override
            public void run() throws Exception {
                due += periodNanos;
                for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
                    LockSupport.parkNanos(left);
                }
                operation.run();
            }
        };
    }

    private static void sleep(long millis) {
        try {
            Thread.sleep(millis);
            Tally.countTask();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
