package io.workerpool.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** A worker's wait for a pool's future, traced back to the jobs that must end first. */
final class FutureWait implements Wait {

    private final Worker waiter;
    private final PoolFuture<?> awaited;

    private FutureWait(Worker waiter, PoolFuture<?> awaited) {
        this.waiter = waiter;
        this.awaited = awaited;
    }

    /** Returns at once on a thread of no pool, which cannot be part of a pool's deadlock. */
    static void await(PoolFuture<?> future, long nanos) throws InterruptedException {
        Worker worker = Worker.current();
        if (worker == null) {
            return;
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Deadline deadline = Deadline.after(nanos);
        FutureWait wait = new FutureWait(worker, future);
        try (Watch watch = Watch.begin(wait)) {
            while (!future.isDone() && !deadline.hasPassed()) {
                wait.failIfBehindOwnKey();
                future.block(Math.min(watch.check(), deadline.remaining()));
            }
        }
    }

    static void awaitUninterruptibly(PoolFuture<?> future) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    await(future, Deadline.UNLIMITED);
                    return;
                } catch (InterruptedException deferred) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public boolean isOver() {
        return awaited.hasResult();
    }

    /** Where the trace ends at a plain future, that may be waiting for the task's own children, as any future may. */
    @Override
    public boolean addCauses(WaitGraph graph) {
        List<Job> jobs = unfinishedJobs();
        jobs.forEach(graph::add);
        Children children = waiter.children;
        boolean onlyCallbacks = jobs.stream().allMatch(job -> job.task == null);
        return (onlyCallbacks && children != null && children.addAwaited(graph, awaited)) || !jobs.isEmpty();
    }

    /** The pool could end this wait only by overriding a key. */
    private void failIfBehindOwnKey() {
        List<Job> jobs = unfinishedJobs();
        if (!jobs.isEmpty() && jobs.stream().allMatch(this::isBehindOwnKey)) {
            throw new IllegalStateException(
                    "This wait could never end: the awaited task of pool '" + jobs.get(0).engine.name
                            + "' cannot start until the waiting task has given up their key. Compose the futures instead");
        }
    }

    private boolean isBehindOwnKey(Job job) {
        KeyedQueues.KeyQueue key = job.keyQueue;
        return key != null && key.isHeldBack(job) && WaitGraph.isSurelyBehind(job, waiter);
    }

    /** Includes a job whose worker is in its callbacks, on the way to a stage that has nothing else before it. */
    private List<Job> unfinishedJobs() {
        if (awaited instanceof JobFuture<?> own && !own.job().isChained()) {
            return List.of(own.job());
        }
        List<Job> jobs = new ArrayList<>();
        Set<PoolFuture<?>> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<PoolFuture<?>> open = new ArrayDeque<>();
        open.add(awaited);
        while (!open.isEmpty()) {
            PoolFuture<?> future = open.removeLast();
            if (!seen.add(future)) {
                continue;
            }
            if (future instanceof JobFuture<?> own && !own.job().isChained()) {
                jobs.add(own.job());
            } else if (!future.addUnfinishedSources(open) && future.root != null) {
                Worker inCallbacks = future.root.worker();
                if (inCallbacks != null && inCallbacks != waiter && future.root.task == null) {
                    jobs.add(future.root);
                }
            }
        }
        return jobs;
    }
}
