package io.workerpool.internal;

import io.workerpool.TaskGroup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A batch whose members are all kept, to be joined and closed as one. */
final class Group<T extends @Nullable Object> implements TaskGroup<T> {

    private static final long FIRST_PAUSE = 10_000;
    private static final long LONGEST_PAUSE = 5_000_000;

    private final JobBatch<T> members;

    /** Volatile: pairs with add() on other threads. One that misses it is still kept out, as the batch is settled. */
    private volatile boolean closed;

    /** How many members at the front are known to have succeeded. Any earlier value is as true, so it needs no order. */
    private int joined;

    Group(ConfiguredSubmitter submitter) {
        members = new JobBatch<>(submitter, true);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The batch keeps it.
    public void add(Callable<? extends T> task) {
        if (closed) {
            throw new IllegalStateException("The group is closed");
        }
        members.add(task, Deadline.UNLIMITED);
    }

    @Override
    public List<T> join() throws InterruptedException, ExecutionException {
        List<T> results = new ArrayList<>();
        // Tasks may add more, so look again after each round.
        for (List<JobFuture<T>> round = members.from(0); !round.isEmpty(); round = members.from(results.size())) {
            for (JobFuture<T> future : round) {
                results.add(members.resultOf(future));
            }
        }
        members.throwIfSettled();
        joined = results.size();
        return Collections.unmodifiableList(results);
    }

    @Override
    public void close() {
        closed = true;
        members.settle(new Closed());
        members.cancelFrom(joined).forEach(member -> awaitBody(member.job()));
    }

    /** Waits until the body of a cancelled job has returned, unless it waits for the caller. Keeps an interrupt. */
    private static void awaitBody(Job job) {
        if (job.worker() == null) {
            return;
        }
        boolean interrupted = false;
        try (Watch watch = Watch.begin(new BodyWait(job))) {
            long pause = FIRST_PAUSE;
            for (Worker runner = job.worker();
                    runner != null && !WaitGraph.isHeldUpBy(runner, Worker.current());
                    runner = job.worker()) {
                LockSupport.parkNanos(watch, Math.min(watch.check(), pause));
                interrupted |= Thread.interrupted();
                pause = Math.min(2 * pause, LONGEST_PAUSE);
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private record BodyWait(Job job) implements Wait {

        @Override
        public boolean isOver() {
            return job.worker() == null;
        }

        @Override
        public boolean addCauses(WaitGraph graph) {
            return job.addCauses(graph);
        }
    }

    /** Every close makes one and few are ever seen, so it takes no stack trace. */
    private static final class Closed extends CancellationException {

        private static final long serialVersionUID = 1;

        Closed() {
            super("The group is closed");
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }
}
