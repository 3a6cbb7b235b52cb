package io.workerpool.benchmark;

import io.workerpool.Pool;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jboss.threads.EnhancedQueueExecutor;

/**
 * Who runs the tasks. Each runs at most {@code workers} at once, holds {@code queue} more, and then makes the submitter
 * wait. A peer that a semaphore bounds has its own limit switched off, so that it does not pay for two.
 */
public enum Contender {
    POOL,
    JDK_ARRAY,
    JDK_LINKED,
    FORK_JOIN,
    JBOSS,
    JETTY,
    VIRTUAL,
    /** No executor: the submitters run the tasks themselves, which is the limit for work that only computes. */
    INLINE;

    boolean isPeer() {
        return this != POOL && this != INLINE;
    }

    boolean isAvailable() {
        return this != VIRTUAL || Runtime.version().feature() >= 21;
    }

    Executor start(int workers, int queue) throws Exception {
        return switch (this) {
            case POOL -> Pool.of(workers, queue);
            case JDK_ARRAY -> jdk(workers, queue == 0 ? new SynchronousQueue<>() : new ArrayBlockingQueue<>(queue));
            case JDK_LINKED -> jdk(workers, queue == 0 ? new SynchronousQueue<>() : new LinkedBlockingQueue<>(queue));
            case FORK_JOIN -> holding(workers + queue, forkJoin(workers));
            case JBOSS -> holding(workers + queue, jboss(workers));
            case JETTY -> holding(workers + queue, jetty(workers));
            case VIRTUAL -> virtual(workers, queue);
            case INLINE -> Runnable::run;
        };
    }

    private static Executor jdk(int workers, BlockingQueue<Runnable> queue) {
        return new ThreadPoolExecutor(workers, workers, 60, TimeUnit.SECONDS, queue, (task, executor) -> {
            try {
                queue.put(task);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new RejectedExecutionException(e);
            }
        });
    }

    private static Executor forkJoin(int workers) {
        return new ForkJoinPool(workers, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, /* asyncMode= */ true);
    }

    private static Executor jboss(int workers) {
        return new EnhancedQueueExecutor.Builder()
                .setMaximumPoolSize(workers)
                .setCorePoolSize(workers)
                .setQueueLimited(false)
                .setRegisterMBean(false)
                .build();
    }

    private static Executor jetty(int workers) throws Exception {
        var jetty = new QueuedThreadPool(workers, workers);
        // Reserved threads serve only tryExecute, and would be lost to ordinary tasks.
        jetty.setReservedThreads(0);
        jetty.start();
        return jetty;
    }

    /** A bare factory is cheaper than the JDK's thread-per-task executor, which also keeps a set of its threads. */
    private static Executor virtual(int workers, int queue) throws ReflectiveOperationException {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        var threads = (ThreadFactory)
                Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
        if (queue == 0) {
            return holding(workers, task -> threads.newThread(task).start());
        }
        var running = new Semaphore(workers);
        return holding(
                workers + queue,
                task -> threads.newThread(() -> {
                            running.acquireUninterruptibly();
                            runThenRelease(task, running);
                        })
                        .start());
    }

    static Executor holding(int tasks, Executor unbounded) {
        var room = new Semaphore(tasks);
        return task -> {
            room.acquireUninterruptibly();
            unbounded.execute(() -> runThenRelease(task, room));
        };
    }

    private static void runThenRelease(Runnable task, Semaphore permits) {
        try {
            task.run();
        } finally {
            permits.release();
        }
    }
}
