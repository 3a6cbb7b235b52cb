package io.workerpool.internal;

import static java.util.Objects.requireNonNull;

import io.workerpool.internal.OutcomeCounters.Outcome;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds jobs back until their key is free. A key's next job goes to the back of the queue, so busy keys take turns. */
final class KeyedQueues {

    /*
     * A job that must wait for its key needs a second permit, and there are only `queueCapacity` of those. So such jobs
     * never have the permits of idle workers, and their submitters block in a line of their own.
     *
     * The map is by hash code, and each value lists the queues that share it. Only a submitter calls a key's equals(),
     * with no lock held and before it has a permit. A queue is removed by identity. So a key that throws, blocks or
     * changes can harm nobody but those who submit with it.
     */

    enum Offer {
        ACCEPTED,
        NEEDS_PERMIT,
        NEEDS_KEY_PERMIT,
        SEALED
    }

    private final JobQueue ready;
    private final Permits permits;
    private final Permits keyPermits;
    private final Runnable signal;
    private final ConcurrentMap<Integer, KeyQueue[]> byHash = new ConcurrentHashMap<>();

    /** Volatile: pairs with the insertion of a queue; either seal() finds the queue or offer() finds this set. */
    private volatile boolean sealed;

    KeyedQueues(JobQueue ready, Permits permits, Permits keyPermits, Runnable signal) {
        this.ready = ready;
        this.permits = permits;
        this.keyPermits = keyPermits;
        this.signal = signal;
    }

    /** Acquires what permits the job still needs, and queues it. Failing that, it releases the caller's permit. */
    Offer offer(Job job, JobKey key, boolean hasPermit) {
        job.keyLimit = key.limit;
        while (true) {
            KeyQueue queue = job.keyQueue != null ? job.keyQueue : findOrAdd(key);
            synchronized (queue) {
                if (!queue.retired) {
                    return queue.offer(job, hasPermit);
                }
            }
        }
    }

    /** Puts the calling thread in line for the key, which keeps its queue from retiring. */
    KeyQueue addSubmitter(Job job, JobKey key) {
        while (true) {
            KeyQueue queue = findOrAdd(key);
            synchronized (queue) {
                if (!queue.retired) {
                    queue.submitters = queue.submitters == null ? new ArrayDeque<>(2) : queue.submitters;
                    queue.submitters.add(Thread.currentThread());
                    job.keyQueue = queue;
                    return queue;
                }
            }
        }
    }

    /** Called by the submitter, when it is done with the job. */
    void releaseUnusedPermit(Job job) {
        if (!job.isLinked) {
            releaseKeyPermit(job, 0);
        }
    }

    boolean areInUse() {
        return !byHash.isEmpty();
    }

    /** Counts the jobs that are held back, by going through every key. */
    long held() {
        return queues().mapToLong(KeyQueue::held).sum();
    }

    /** Adds the jobs whose end would release a key permit, or a key that a submitter waits for. False if none would. */
    boolean addHoldersOfBusyKeys(WaitGraph graph) {
        return queues().filter(queue -> queue.addHoldersIfAwaited(graph)).count() > 0;
    }

    /** Stops taking and releasing jobs, and adds those that are held back. */
    void seal(List<Job> held) {
        sealed = true;
        queues().forEach(queue -> queue.addHeldTo(held));
    }

    private Stream<KeyQueue> queues() {
        return byHash.values().stream().flatMap(Arrays::stream);
    }

    private KeyQueue findOrAdd(JobKey key) {
        while (true) {
            KeyQueue[] known = byHash.get(key.hash);
            int count = known == null ? 0 : known.length;
            for (int index = 0; known != null && index < count; index++) {
                if (!known[index].retired && key.matches(known[index].key)) {
                    return known[index];
                }
            }
            KeyQueue[] more = known == null ? new KeyQueue[1] : Arrays.copyOf(known, count + 1);
            more[count] = new KeyQueue(key);
            if (known == null ? byHash.putIfAbsent(key.hash, more) == null : byHash.replace(key.hash, known, more)) {
                return more[count];
            }
        }
    }

    private void remove(KeyQueue retired) {
        Integer hash = retired.key.hash;
        while (true) {
            KeyQueue[] known = byHash.get(hash);
            if (known == null || (known.length == 1 && (known[0] != retired || byHash.remove(hash, known)))) {
                return;
            }
            if (known.length > 1) {
                KeyQueue[] rest =
                        Arrays.stream(known).filter(queue -> queue != retired).toArray(KeyQueue[]::new);
                if (byHash.replace(hash, known, rest)) {
                    return;
                }
            }
        }
    }

    private void releaseKeyPermit(Job job, int stripe) {
        if (job.hasKeyPermit) {
            job.hasKeyPermit = false;
            keyPermits.release(stripe, Outcome.SUCCEEDED);
        }
    }

    /**
     * The unfinished jobs of one key, oldest first: those that hold the key, then those held back. Its monitor guards
     * it and its jobs' links. Nothing blocks while holding that, so it pins no carrier.
     */
    final class KeyQueue {

        private final JobKey key;

        /** Written under the lock. Volatile: pairs with the read in findOrAdd(), which is checked again under it. */
        private volatile boolean retired;

        /** Whether any job has had a limit above one. Volatile: pairs with the job's change to RUNNING. */
        private volatile boolean sideBySide;

        private @Nullable Job first;
        private @Nullable Job firstHeld;
        private @Nullable Job last;
        private int holders;
        private int held;
        private @Nullable Deque<Thread> submitters;

        private KeyQueue(JobKey key) {
            this.key = key;
        }

        /** A job that only waits for the one before it to start has a worker coming, and does not count. */
        synchronized boolean mustWait(Job job, Thread submitter) {
            Thread ahead = submitters == null ? null : submitters.peekFirst();
            return holders + held >= job.keyLimit
                    || (last != null && last.hasKeyPermit)
                    || (ahead != null && !ahead.equals(submitter));
        }

        private Offer offer(Job job, boolean hadPermit) {
            boolean hasPermit = hadPermit;
            try {
                if (sealed) {
                    return Offer.SEALED;
                }
                if (!job.hasKeyPermit && mustWait(job, Thread.currentThread())) {
                    job.hasKeyPermit = keyPermits.tryAcquire();
                    if (!job.hasKeyPermit) {
                        return Offer.NEEDS_KEY_PERMIT;
                    }
                }
                hasPermit = hasPermit || permits.tryAcquire();
                if (!hasPermit) {
                    return Offer.NEEDS_PERMIT;
                }
                job.keyQueue = this;
                job.accept();
                link(job);
                releaseNext(0, false);
                return Offer.ACCEPTED;
            } finally {
                if (!job.isLinked) {
                    if (hasPermit) {
                        permits.release(0, Outcome.NOT_ACCEPTED);
                    }
                    retireIfUnused();
                }
            }
        }

        synchronized void removeSubmitter() {
            requireNonNull(submitters).remove(Thread.currentThread());
            LockSupport.unpark(submitters.peekFirst());
            retireIfUnused();
        }

        /** Called when a job first starts, which may let the next run beside it. */
        void started() {
            if (sideBySide) {
                advance(null, 0, false);
            }
        }

        /**
         * Called once, when a job has ended for good, whether or not it ran.
         *
         * @param mayTakeNext whether the caller is a worker with nothing else to do
         * @return the key's next job, if it would be the next to start anyway and the caller must now run it
         */
        @Nullable
        Job leave(Job job, int stripe, boolean mayTakeNext) {
            return advance(job, stripe, mayTakeNext);
        }

        private @Nullable Job advance(@Nullable Job leaving, int stripe, boolean mayTakeNext) {
            Job released;
            boolean direct = mayTakeNext && ready.isClear();
            while (true) {
                try {
                    released = advanceOnce(leaving, stripe, direct);
                    break;
                } catch (OutOfMemoryError passing) {
                    // Giving up would leave the key's other jobs waiting for ever.
                    Jvm.backOff();
                }
            }
            if (released != null && !direct) {
                signal.run();
            }
            return direct ? released : null;
        }

        private synchronized @Nullable Job advanceOnce(@Nullable Job leaving, int stripe, boolean direct) {
            if (leaving != null && (leaving.previous != null || leaving == first)) {
                unlink(leaving);
                releaseKeyPermit(leaving, stripe);
            }
            retireIfUnused();
            Job released = sealed ? null : releaseNext(stripe, direct);
            if (submitters != null && firstHeld == null) {
                LockSupport.unpark(submitters.peekFirst());
            }
            return released;
        }

        /** Gives the key to the first held job if it is its turn. Waiting for the one before to start keeps the order. */
        private @Nullable Job releaseNext(int stripe, boolean direct) {
            Job next = firstHeld;
            if (next == null || holders >= next.keyLimit || (next.previous != null && !next.previous.hasStarted())) {
                return null;
            }
            if (!direct) {
                ready.offer(next);
            }
            releaseKeyPermit(next, stripe);
            next.holdsKey = true;
            firstHeld = next.next;
            holders++;
            held--;
            return next;
        }

        private void link(Job job) {
            if (job.keyLimit > 1) {
                sideBySide = true;
            }
            job.isLinked = true;
            job.previous = last;
            if (last == null) {
                first = job;
            } else {
                last.next = job;
            }
            last = job;
            if (held++ == 0) {
                firstHeld = job;
            }
        }

        private void unlink(Job job) {
            if (job.holdsKey) {
                holders--;
            } else {
                held--;
            }
            if (job == firstHeld) {
                firstHeld = job.next;
            }
            if (job.previous == null) {
                first = job.next;
            } else {
                job.previous.next = job.next;
            }
            if (job.next == null) {
                last = job.previous;
            } else {
                job.next.previous = job.previous;
            }
            job.previous = null;
            job.next = null;
        }

        private void retireIfUnused() {
            if (first == null && (submitters == null || submitters.isEmpty())) {
                retired = true;
                remove(this);
            }
        }

        /** Adds the jobs that hold the key, if that one is held back behind them. Returns false if it is not. */
        synchronized boolean addHoldersBefore(Job job, WaitGraph graph) {
            return isHeldBack(job) && addHolders(graph);
        }

        synchronized boolean isHeldBack(Job job) {
            return !job.holdsKey && job.previous != null;
        }

        private synchronized boolean addHoldersIfAwaited(WaitGraph graph) {
            return (held > 0 || (submitters != null && !submitters.isEmpty())) && addHolders(graph);
        }

        private boolean addHolders(WaitGraph graph) {
            for (Job job = first; job != null && job.holdsKey; job = job.next) {
                graph.add(job);
            }
            return holders > 0;
        }

        private synchronized int held() {
            return held;
        }

        private synchronized void addHeldTo(List<Job> jobs) {
            for (Job job = firstHeld; job != null; job = job.next) {
                jobs.add(job);
            }
        }
    }
}
