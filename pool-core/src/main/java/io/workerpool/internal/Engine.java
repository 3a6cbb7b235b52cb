package io.workerpool.internal;

import static java.util.Objects.requireNonNull;

import io.workerpool.Priority;
import io.workerpool.ReportingTask;
import io.workerpool.internal.Admission.Request;
import io.workerpool.internal.KeyedQueues.Offer;
import io.workerpool.internal.Lifecycle.State;
import io.workerpool.internal.OutcomeCounters.Outcome;
import io.workerpool.internal.Settings.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One pool's parts, and the steps that involve several of them: submitting, resizing and closing. */
final class Engine implements WaitGraph.Node {

    final String name;
    final Settings settings;
    final Interceptors interceptors = new Interceptors();
    final PoolFuture.Origin futures = new PoolFuture.Origin(null);
    final Permits permits = new Permits();
    final LongAdder gaveWay = new LongAdder();
    final PoolTimer timer = new PoolTimer();
    final Callbacks callbacks;
    final Lifecycle lifecycle;
    final Admission admission;
    final JobQueue queue;
    final KeyedQueues keys;
    final DelayedJobs delayed;
    final WorkerSet workers;
    final Compensation compensation;
    final PoolGauges gauges;
    final PoolMonitor monitor;

    private final Runnable signal = this::signal;

    /** Written under this. Volatile: pairs with the reads by gauges and the deadlock detector. */
    private volatile Sizes sizes;

    Engine(Settings settings, WorkerThreads threads) {
        this.name = settings.name();
        this.settings = settings;
        this.sizes = settings.firstSizes();
        Permits keyPermits = new Permits();
        Settings.Rate rate = settings.rate();
        callbacks = new Callbacks(threads);
        lifecycle = new Lifecycle(name, this::hasNothingLeft);
        admission = new Admission(this, permits, keyPermits, settings.submitTimeout());
        queue = new JobQueue(rate == null ? null : new RateLimiter(rate, timer, signal));
        keys = new KeyedQueues(queue, permits, keyPermits, signal);
        delayed = new DelayedJobs(queue, timer, signal);
        workers = new WorkerSet(this, threads);
        compensation = new Compensation(this);
        gauges = new PoolGauges(this);
        monitor = new PoolMonitor(this);
        admission.resize(sizes);
        lifecycle.onTermination(compensation::wakeAll);
    }

    /** Submits a {@link Job} or a bare task. Returns false if the request gave up without a refusal. */
    boolean submit(Object entry, Priority priority, Request request) {
        if (!permits.tryAcquire() && !admission.acquire(request)) {
            return false;
        }
        boolean queued = false;
        Throwable cause = null;
        try {
            monitor.watch();
            queued = entry instanceof Job job ? job.enqueue() : queue.offer(entry, null, priority);
        } catch (Throwable failure) {
            cause = failure;
        }
        if (!queued && reject(entry)) {
            throw cause == null ? admission.refuseAsClosed() : admission.refuse("could not take a task", cause);
        }
        wakeWorkerFor(entry);
        return true;
    }

    /** As {@link #submit}. The key decides which permits the job needs, so they are acquired as it is queued. */
    boolean submitKeyed(Job job, JobKey key, Request request) {
        try {
            if (offerKeyed(job, key, false) != Offer.ACCEPTED && !admission.acquireAndOffer(job, key, request)) {
                return false;
            }
            monitor.watch();
            job.startQueueTimeout();
        } catch (JobKey.BrokenEquals broken) {
            throw admission.refuse("could not compare a task's key", requireNonNull(broken.getCause()));
        } catch (Error failure) {
            // A job that a worker has started by now is accepted, come what may.
            if (!job.isLinked || job.reject()) {
                throw admission.refuse("could not take a task", failure);
            }
        } finally {
            keys.releaseUnusedPermit(job);
        }
        wakeWorkerFor(job);
        return true;
    }

    Offer offerKeyed(Job job, JobKey key, boolean hasPermit) {
        Offer offer = keys.offer(job, key, hasPermit);
        if (hasPermit || offer == Offer.SEALED) {
            // The permit may have gone back, and may have been the last.
            lifecycle.tryTerminate();
        }
        if (offer == Offer.SEALED) {
            throw admission.refuseAsClosed();
        }
        return offer;
    }

    private void wakeWorkerFor(Object entry) {
        if (workers.idle.signal()) {
            return;
        }
        // No thread would start. With another worker alive the task can wait; the monitor tries again.
        if (workers.idle.alive() == 0 && (entry instanceof Job || queue.remove(entry)) && reject(entry)) {
            throw admission.refuse("cannot start a worker", requireNonNull(workers.threads.lastFailure()));
        }
        lifecycle.tryTerminate();
    }

    /** Returns false if the entry has had an outcome by now, such as its queue timeout, and so counts as accepted. */
    private boolean reject(Object entry) {
        if (entry instanceof Job job) {
            return job.reject();
        }
        permits.release(0, Outcome.NOT_ACCEPTED);
        lifecycle.tryTerminate();
        return true;
    }

    /** Sees to it that a worker looks at the queue. Any thread may call it. */
    void signal() {
        if (mustNotStartThreads()) {
            callbacks.execute(signal);
        } else if (!workers.idle.signal() && lifecycle.hasReached(State.SHUT_DOWN)) {
            // The worker that failed to start may have been all that was left.
            callbacks.execute(lifecycle::tryTerminate);
        }
    }

    /** A user's thread factory could hold up the timer or the monitor. */
    boolean mustNotStartThreads() {
        return settings.threadFactory() != null && Thread.currentThread() instanceof ServiceThread;
    }

    /** Tells of the failure of a task that has no future to show it. */
    void report(Object task, Throwable failure) {
        // The task may have left the flag set, which would make a handler's or an appender's I/O fail.
        Thread.interrupted();
        BiConsumer<Object, Throwable> handler = settings.onFailure();
        try {
            if (handler != null) {
                handler.accept(task, failure);
            } else if (task instanceof ReportingTask reporting) {
                reporting.report(failure);
            } else {
                Log.error("A task of pool '" + name + "' failed", failure);
            }
        } catch (Throwable handlerFailure) {
            Log.error("A task of pool '" + name + "' failed", failure);
            if (handlerFailure != failure) {
                Log.error("The failure handler of pool '" + name + "' threw", handlerFailure);
            }
        }
    }

    Sizes sizes() {
        return sizes;
    }

    void resize(Sizes next) {
        synchronized (this) {
            workers.idle.resize(next.capacity());
            sizes = next;
            admission.resize(next);
        }
        signal();
    }

    /** An orderly close runs what the pool holds, so it ends a pause and allows no other. */
    void setPaused(boolean paused) {
        synchronized (this) {
            queue.gate.paused = paused && !lifecycle.hasReached(State.DRAINING);
        }
        signal();
    }

    /** Accepts only follow-ups from now on. */
    void drain() {
        admission.close(true);
        lifecycle.advanceTo(State.DRAINING);
        setPaused(false);
    }

    void shutDown() {
        admission.close(false);
        workers.idle.close();
        lifecycle.advanceTo(State.SHUT_DOWN);
        setPaused(false);
    }

    /** Interrupts every worker but {@code spared}, and cancels and returns the tasks that wait. */
    List<Runnable> stop(@Nullable Worker spared) {
        admission.close(false);
        lifecycle.advanceTo(State.STOPPED);
        // A submitter that has a permit but has not queued its task is now refused, instead of stranded. The queue is
        // sealed last, so that it never turns away a job on its way from the other two.
        List<Job> heldBack = new ArrayList<>(delayed.seal());
        keys.seal(heldBack);
        List<Object> entries = queue.seal();
        entries.addAll(heldBack);
        shutDown();
        workers.interruptAllBut(spared);
        return cancelAll(entries);
    }

    private List<Runnable> cancelAll(List<Object> entries) {
        List<Runnable> handedBack = new ArrayList<>(entries.size());
        List<Throwable> unretried = new ArrayList<>();
        for (Object entry : entries) {
            if (!(entry instanceof Job job)) {
                permits.release(0, Outcome.CANCELLED_WAITING);
                handedBack.add(Tasks.asRunnable(entry));
                continue;
            }
            Object submitted = job.futureOrTask();
            Throwable lastFailure = job.failureBeforeRetry();
            if (job.cancelIfWaiting()) {
                handedBack.add(Tasks.asRunnable(requireNonNull(submitted)));
                if (lastFailure != null) {
                    unretried.add(lastFailure);
                }
            }
        }
        lifecycle.tryTerminate();
        // Callbacks come last, because one may wait for another of these tasks, or for the pool to close.
        for (Runnable task : handedBack) {
            if (task instanceof JobFuture<?> future) {
                future.isDone();
            }
        }
        // These tasks count as cancelled, so neither their futures nor the failure handler hear of this.
        unretried.forEach(
                failure -> Log.error("Pool '" + name + "' stopped before it could retry a failed task", failure));
        return handedBack;
    }

    /** A wait for the pool as a whole, for a permit or a free worker, ends when any of its tasks can go on. */
    @Override
    public boolean addCauses(WaitGraph graph) {
        return !queue.gate.paused && workers.addIfAllBlocked(graph);
    }

    private boolean hasNothingLeft() {
        return permits.isUnreservedAnd(() -> permits.noneInUse() && workers.idle.alive() == 0 && compensation.isIdle());
    }
}
