package io.workerpool.internal;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The unfinished jobs that a running task has submitted and might wait for, and those that its ended descendants have
 * left. A wait on a plain future cannot be traced, so the pool takes it for a wait on these.
 */
final class Children {

    private static final int FIRST_SWEEP = 16;

    private final PoolMonitor monitor;
    private final Queue<Job> jobs = new ConcurrentLinkedQueue<>();

    // Volatile: add() writes a job and reads `ended`, and end() does the reverse, so one of them passes the job on.
    private volatile @Nullable Children parent;
    private volatile boolean ended;
    private volatile boolean hasCompletionService;

    /** A lost update only puts a sweep off. */
    private int addsUntilSweep = FIRST_SWEEP;

    Children(PoolMonitor monitor, @Nullable Children parent) {
        this.monitor = monitor;
        this.parent = parent;
        monitor.parentStarted();
    }

    /** Tells whether a task without a future of the pool's completes some other future. */
    static boolean mayBeAwaited(Object task) {
        return task instanceof AsynchronousCompletionTask || task instanceof Future<?>;
    }

    /** Returns the worker's wait if it is parked in a future or a completion service, and otherwise null. */
    static @Nullable Wait parkedWaitOf(Worker worker) {
        Thread thread = worker.thread();
        Children children = worker.children;
        Object blocker = thread == null ? null : LockSupport.getBlocker(thread);
        if (blocker instanceof AsynchronousCompletionTask
                || (blocker instanceof Future<?> && !(blocker instanceof FutureTask<?> task && task.isDone()))
                || (blocker instanceof Condition
                        && children != null
                        && children.hasCompletionService
                        && isInCompletionService(requireNonNull(thread)))) {
            return new Parked(children, blocker);
        }
        return null;
    }

    private static boolean isInCompletionService(Thread thread) {
        return Stream.of(thread.getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals(ExecutorCompletionService.class.getName()));
    }

    private static boolean isOfCompletionService(@Nullable Object task) {
        return task instanceof FutureTask<?> && task.getClass().getNestHost() == ExecutorCompletionService.class;
    }

    void add(Job job) {
        if (--addsUntilSweep <= 0) {
            jobs.removeIf(Job::isOver);
            addsUntilSweep = FIRST_SWEEP + jobs.size();
        }
        if (isOfCompletionService(job.task)) {
            hasCompletionService = true;
        }
        jobs.add(job);
        if (ended) {
            passOn();
        }
    }

    /** Called when the task and its future's callbacks have run. */
    void end() {
        ended = true;
        monitor.parentEnded();
        passOn();
    }

    /** Skipping ended ancestors also keeps an endless chain of tasks from holding on to all of its past. */
    private void passOn() {
        Children ancestor = parent;
        while (ancestor != null && ancestor.ended) {
            ancestor = ancestor.parent;
        }
        parent = ancestor;
        for (Job job = jobs.poll(); job != null; job = jobs.poll()) {
            if (ancestor != null && !job.isOver()) {
                ancestor.add(job);
            }
        }
    }

    /** Adds the jobs that a wait on that blocker can be for. Returns false if there are none. */
    boolean addAwaited(WaitGraph graph, Object blocker) {
        boolean any = false;
        for (Iterator<Job> all = jobs.iterator(); graph.acceptsGuesses() && all.hasNext(); ) {
            Job job = all.next();
            if (job.isOver()) {
                all.remove();
            } else if (canBeAwaited(job, blocker)) {
                graph.add(job);
                any = true;
                if (job.isQueued() && graph.isContentWith(job.engine)) {
                    break;
                }
            }
        }
        return any;
    }

    /** A future that nothing depends on is not the one that the task is blocked on, or it would have been traced. */
    private static boolean canBeAwaited(Job job, Object blocker) {
        Object task = job.task;
        JobFuture<?> future = job.future;
        if (task == null) {
            // Its worker is in its callbacks.
            return true;
        }
        if (blocker instanceof Condition) {
            return isOfCompletionService(task);
        }
        if (future != null && future.getNumberOfDependents() > 0) {
            return true;
        }
        boolean onCompletableFuture =
                blocker instanceof AsynchronousCompletionTask || blocker instanceof CompletableFuture<?>;
        return onCompletableFuture ? task instanceof AsynchronousCompletionTask : task instanceof Future<?>;
    }

    /** A wait that the pool knows of only by what its thread is parked on. */
    record Parked(@Nullable Children children, Object blocker) implements Wait {

        @Override
        public boolean isOver() {
            return false;
        }

        /**
         * A thread that has been unparked shows its blocker until it gets a processor. Only a stand-in between tasks may
         * ask this, since the JDK's blocker clears the interrupt of whichever thread asks it.
         */
        boolean mayBeOver(boolean hasRunChild) {
            return blocker instanceof ForkJoinPool.ManagedBlocker managed
                    ? managed.isReleasable()
                    : hasRunChild && !(blocker instanceof FutureTask<?>);
        }

        @Override
        public boolean addCauses(WaitGraph graph) {
            return children != null && children.addAwaited(graph, blocker);
        }

        /** By identity, since a blocker can be a user's object. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Parked parked && parked.blocker == blocker;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(blocker);
        }
    }
}
