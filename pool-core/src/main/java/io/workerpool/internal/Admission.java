package io.workerpool.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.workerpool.PoolClosedException;
import io.workerpool.PoolFullException;
import io.workerpool.internal.KeyedQueues.KeyQueue;
import io.workerpool.internal.KeyedQueues.Offer;
import io.workerpool.spi.WaitPolicy;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Deals with a submitter that got no permit at its first try: it makes it wait, or refuses it and says why. */
final class Admission {

    /**
     * How long a submitter waits, and what it gets in the end.
     *
     * @param nanos its own limit, at which it gets false
     * @param isTry whether the pool's submit timeout, at which it would get a refusal, does not apply
     * @param batch the tasks that it has added before, and will wait for
     */
    record Request(long nanos, boolean isTry, @Nullable JobBatch<?> batch) {

        static final Request SUBMIT = new Request(Deadline.UNLIMITED, false, null);
        static final Request TRY_NOW = new Request(0, true, null);
    }

    /** The pool whose reservation the thread is using. It is read only when a pool is full or closed. */
    private static final ThreadLocal<@Nullable Admission> RESERVED = new ThreadLocal<>();

    private static final long POLICY_CHECK_NANOS = MILLISECONDS.toNanos(10);
    private static final long LONG_WAIT = SECONDS.toNanos(10);

    final LongAdder rejected = new LongAdder();

    /** Volatile: pairs with the read by each submitter that finds the pool full. */
    volatile Supplier<WaitPolicy> waitPolicies = () -> WaitPolicy.NONE;

    private final Engine engine;
    private final long submitTimeout;
    private final AtomicLong lastWarning = new AtomicLong(System.nanoTime() - LONG_WAIT);

    /** For the permit that every task needs, and for the second one of a task that must wait for its key. */
    private final BlockedSubmitters line;

    private final BlockedSubmitters keyLine;

    Admission(Engine engine, Permits permits, Permits keyPermits, @Nullable Duration submitTimeout) {
        this.engine = engine;
        this.line = new BlockedSubmitters(permits);
        this.keyLine = new BlockedSubmitters(keyPermits);
        this.submitTimeout = submitTimeout == null ? Deadline.UNLIMITED : NANOSECONDS.convert(submitTimeout);
    }

    /** Acquires a permit, throws a refusal, or returns false as the request says. */
    boolean acquire(Request request) {
        return acquire(request, policyFor(request));
    }

    boolean acquire(Request request, WaitPolicy policy) {
        try (policy) {
            return line.permits.tryAcquire() || new Blocked(request, policy, null).acquire(line);
        }
    }

    /** As {@link #acquire}, and queues the job. It may need either permit first, and its key may change its mind. */
    boolean acquireAndOffer(Job job, JobKey key, Request request) {
        KeyQueue queue = engine.keys.addSubmitter(job, key);
        try (WaitPolicy policy = policyFor(request)) {
            Blocked blocked = new Blocked(request, policy, job);
            Offer offer = engine.offerKeyed(job, key, false);
            while (offer != Offer.ACCEPTED) {
                if (!blocked.acquire(offer == Offer.NEEDS_PERMIT ? line : keyLine)) {
                    return false;
                }
                offer = engine.offerKeyed(job, key, offer == Offer.NEEDS_PERMIT);
            }
            return true;
        } finally {
            queue.removeSubmitter();
        }
    }

    /** Runs submissions that get their permits at once. The caller must hold a reservation. */
    void withoutWaiting(Runnable submissions) {
        Admission outer = RESERVED.get();
        RESERVED.set(this);
        try {
            submissions.run();
        } finally {
            RESERVED.set(outer);
        }
    }

    /** In a pool of thousands, a few workers may as well wait out a batch, even where there is no queue. */
    void resize(Settings.Sizes sizes) {
        int queue = sizes.queueCapacity();
        line.resize((long) sizes.capacity() + queue, Math.max(queue / 2, sizes.capacity() / 64));
        keyLine.resize(queue, queue / 2);
    }

    /** Refuses all later tasks, or all but those from pools' own tasks, and tells the submitters that wait. */
    void close(boolean allowFollowUps) {
        line.permits.close(allowFollowUps);
        line.wakeAll();
        keyLine.wakeAll();
    }

    /** Tells whether the pool is open, and has no permit left or more tasks behind keys than it should. */
    boolean isFull() {
        return (line.permits.available() <= 0 || keyLine.permits.available() < 0) && !line.permits.isClosedToCaller();
    }

    int waitingSubmitters() {
        return line.size() + keyLine.size();
    }

    RejectedExecutionException refuseAsClosed() {
        return counted(new PoolClosedException(describe("is closed")));
    }

    RejectedExecutionException refuse(String reason, Throwable cause) {
        return counted(new RejectedExecutionException(describe(reason), cause));
    }

    private WaitPolicy policyFor(Request request) {
        return request.isTry && request.nanos <= 0 ? WaitPolicy.NONE : waitPolicies.get();
    }

    private String describe(String event) {
        return "Pool '" + engine.name + "' " + event + " (" + engine.gauges.describeCounts() + ")";
    }

    private RejectedExecutionException counted(RejectedExecutionException refusal) {
        rejected.increment();
        return refusal;
    }

    /** One submitter, from its first failed try to its answer. */
    private final class Blocked implements Wait {

        private final Thread thread = Thread.currentThread();
        private final Request request;
        private final WaitPolicy policy;
        private final @Nullable Job keyed;
        private final Deadline deadline;
        private boolean hasWarned;
        private boolean keyWasFree;
        private boolean hasExceededBound;

        // Volatile: both pair with the deadlock detector on other threads.
        private volatile BlockedSubmitters waitingIn = line;
        private volatile boolean mayExceedBound;

        Blocked(Request request, WaitPolicy policy, @Nullable Job keyed) {
            this.request = request;
            this.policy = policy;
            this.keyed = keyed;
            this.deadline = Deadline.after(request.isTry ? request.nanos : Math.min(request.nanos, submitTimeout));
        }

        /** In the key line, true means that the job has its key permit, or that it no longer needs one. */
        boolean acquire(BlockedSubmitters from) {
            waitingIn = from;
            keyWasFree = false;
            if (RESERVED.get() == Admission.this) {
                from.permits.acquireReserved();
                return granted();
            }
            if (line.permits.isClosedToCaller()) {
                throw refuseAsClosed();
            }
            boolean mayWait = deadline.limit() != 0 && engine.interceptors.callerMayWait();
            if (mayWait && !mayExceedBound && (from.spin() || await())) {
                return granted();
            }
            if (line.permits.isClosedToCaller()) {
                throw counted(new PoolClosedException(describe("closed" + afterWait())));
            }
            return keyWasFree || (exceedBound() ? granted() : giveUp(mayWait));
        }

        private boolean granted() {
            if (keyed != null && waitingIn == keyLine) {
                keyed.hasKeyPermit = true;
            }
            return true;
        }

        private boolean await() {
            JobBatch<?> batch = request.batch;
            try (Watch watch = Watch.begin(this)) {
                if (batch != null) {
                    batch.setBlocked(true);
                }
                return waitingIn.await(() -> patience(watch));
            } finally {
                if (batch != null) {
                    batch.setBlocked(false);
                }
            }
        }

        private long patience(Watch watch) {
            // These three may park on a lock and use up a wake-up, so they come before the reasons to be woken.
            long nanos = Math.min(watch.check(), warnIfLong());
            boolean stopped = policy.reasonToStop() != null;
            keyWasFree = keyIsFree();
            if (stopped
                    || mayExceedBound
                    || thread.isInterrupted()
                    || line.permits.isClosedToCaller()
                    || keyWasFree
                    || isSettled()) {
                return 0;
            }
            return Math.min(
                    Math.min(nanos, deadline.remaining()), policy == WaitPolicy.NONE ? nanos : POLICY_CHECK_NANOS);
        }

        private boolean exceedBound() {
            if (!mayExceedBound && (!request.equals(Request.SUBMIT) || !policy.acceptBeyondBound())) {
                return false;
            }
            if (!waitingIn.permits.acquireBeyondBound()) {
                throw refuseAsClosed();
            }
            if (mayExceedBound && !hasExceededBound) {
                hasExceededBound = true;
                engine.gaveWay.increment();
            }
            return true;
        }

        private boolean giveUp(boolean hasWaited) {
            if (hasWaited && thread.isInterrupted()) {
                throw refuse("refused a task whose thread was interrupted" + afterWait(), new InterruptedException());
            }
            if (request.isTry) {
                rejected.increment();
                return false;
            }
            if (isSettled() || (request.nanos < submitTimeout && deadline.hasPassed())) {
                return false;
            }
            String full = waitingIn == line ? "full" : "full of tasks that wait for their keys";
            String reason = hasWaited ? policy.reasonToStop() : null;
            if (deadline.hasPassed()) {
                throw counted(new PoolFullException(
                        describe("is still " + full + " after " + Deadline.describe(deadline.elapsed()))));
            }
            throw counted(new PoolFullException(
                    reason != null
                            ? describe("is " + full) + ". " + reason
                            : describe("is " + full + ", and thread '" + thread.getName() + "' must not block")));
        }

        private boolean isSettled() {
            return request.batch != null && request.batch.isSettled();
        }

        private boolean keyIsFree() {
            return keyed != null
                    && waitingIn == keyLine
                    && !requireNonNull(keyed.keyQueue).mustWait(keyed, thread);
        }

        /** The pool may be in a deadlock that it cannot see. Submitters that began together share one warning. */
        private long warnIfLong() {
            long remaining = LONG_WAIT - deadline.elapsed();
            if (hasWarned || remaining > 0) {
                return hasWarned ? Deadline.UNLIMITED : remaining;
            }
            hasWarned = true;
            long last = lastWarning.get();
            long now = System.nanoTime();
            if (now - last >= LONG_WAIT && lastWarning.compareAndSet(last, now)) {
                Log.warning("Thread '" + thread.getName() + "' has waited " + Deadline.describe(LONG_WAIT)
                        + " for room in pool '" + engine.name + "' (" + engine.gauges.describeCounts() + ")."
                        + engine.gauges.describeWorkers());
            }
            return Deadline.UNLIMITED;
        }

        private String afterWait() {
            return " after a wait of " + Deadline.describe(deadline.elapsed()) + " for room";
        }

        @Override
        public boolean isOver() {
            return mayExceedBound
                    || waitingIn.hasPermitFor(thread)
                    || line.permits.isClosedToAll()
                    || isSettled()
                    || keyIsFree();
        }

        @Override
        public boolean addCauses(WaitGraph graph) {
            // It will wait for its batch anyway, so running a member is a better way to make room than another permit.
            Job member = request.batch == null ? null : request.batch.firstWaiting();
            if (member != null) {
                graph.add(member);
            }
            if (waitingIn == line || !engine.keys.addHoldersOfBusyKeys(graph)) {
                graph.add(engine);
            }
            return true;
        }

        @Override
        public boolean canExceedBound() {
            return deadline.limit() == Deadline.UNLIMITED;
        }

        @Override
        public void exceedBoundToEndDeadlock() {
            mayExceedBound = true;
            LockSupport.unpark(thread);
        }
    }
}
