package io.workerpool.benchmark;

import io.workerpool.Pool;
import io.workerpool.Task;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** What each submitter does, over and over. Every task ends by counting itself in the {@link Tally}. */
public enum Workload {
    EMPTY(1),
    /** Empty tasks through the pool's {@code addTask}. Peers have only {@code execute}. */
    ADD_TASK(1),
    /** Submit, then wait for the result. */
    ROUND_TRIP(1),
    /** Submit 64, then wait for all. */
    BATCH(64),
    WORK_1US(1),
    WORK_20US(1),
    SLEEP_1MS(1),
    /** One empty task every 500 microseconds. */
    TRICKLE(1),
    /** Tasks of 100 microseconds, evenly spaced so that one submitter keeps half the cores busy. */
    HALF_LOAD(1),
    IDLE(0);

    /** One step of one submitter. */
    interface Operation {
        void run() throws Exception;
    }

    private static final Callable<Boolean> EMPTY_CALL = () -> {
        Tally.countTask();
        return true;
    };

    final int tasksPerOperation;

    Workload(int tasksPerOperation) {
        this.tasksPerOperation = tasksPerOperation;
    }

    boolean hasInlineLimit() {
        return this == WORK_1US || this == WORK_20US;
    }

    Operation operation(Executor executor, Work work) {
        return switch (this) {
            case EMPTY -> execute(executor, Tally::countTask);
            case ADD_TASK ->
                executor instanceof Pool pool ? addTask(pool, Tally::countTask) : EMPTY.operation(executor, work);
            case ROUND_TRIP -> () -> submit(executor).get();
            case BATCH -> batch(executor, tasksPerOperation);
            case WORK_1US -> execute(executor, work.task(1));
            case WORK_20US -> execute(executor, work.task(20));
            case SLEEP_1MS -> execute(executor, Workload::sleepOneMillisecond);
            case TRICKLE -> every(500_000, EMPTY.operation(executor, work));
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

    /** Peers get a {@link FutureTask}, as from the JDK's own {@code submit}, which Jetty and a semaphore lack. */
    private static Future<?> submit(Executor executor) {
        if (executor instanceof Pool pool) {
            return pool.submit(EMPTY_CALL);
        }
        var future = new FutureTask<>(EMPTY_CALL);
        executor.execute(future);
        return future;
    }

    private static Operation batch(Executor executor, int size) {
        return () -> {
            var futures = new Future<?>[size];
            for (int i = 0; i < size; i++) {
                futures[i] = submit(executor);
            }
            for (Future<?> future : futures) {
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

    private static void sleepOneMillisecond() {
        try {
            Thread.sleep(1);
            Tally.countTask();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
