package io.workerpool.internal;

import static io.workerpool.internal.IdleWorkers.SPINNING;
import static io.workerpool.internal.IdleWorkers.WOKEN;
import static java.util.concurrent.TimeUnit.MINUTES;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Interleaves a submitter with workers that are about to park. A worker keeps the one task that it takes, so each task
 * needs a worker of its own, and a lost wake-up is a hang. Lincheck stops the clock: an idle timeout is either zero or
 * never passes.
 */
@Isolated("Lincheck rewrites the classes of the whole JVM while it runs")
@Timeout(value = 10, unit = MINUTES)
class IdleWorkersLincheckTest {

    private static final int INTERLEAVINGS = 400;

    @Test
    void aParkingWorkerMissesNoTask() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> new Crew(1, Deadline.UNLIMITED).serve());
    }

    @Test
    void aRetiringWorkerMissesNoTask() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> new Crew(1, 0).serve());
    }

    @Test
    void theLastSearcherWakesTheNextWorker() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> new Crew(2, Deadline.UNLIMITED).serve());
    }

    @Test
    void growingStrandsNoTask() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> new Crew(1, Deadline.UNLIMITED).serveAfterResize(2));
    }

    @Test
    void shrinkingStrandsNoTask() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> new Crew(2, Deadline.UNLIMITED).serveAfterResize(1));
    }

    /** The workers' loop without its spinning, which would never end on a stopped clock. */
    private static final class Crew {

        private final int capacity;
        private final AtomicInteger waiting = new AtomicInteger();
        private final JobQueue.Gate gate = new JobQueue.Gate();
        private final Semaphore taken = new Semaphore(0);
        private final IdleWorkers idle;

        Crew(int capacity, long idleTimeout) {
            this.capacity = capacity;
            this.idle = new IdleWorkers(capacity, 0, idleTimeout, gate, () -> waiting.get() > 0, () -> start(WOKEN));
        }

        void serve() {
            startAhead();
            submit(capacity);
            awaitWorkers(capacity);
        }

        void serveAfterResize(int newCapacity) {
            for (int worker = 0; worker < capacity; worker++) {
                startAhead();
            }
            submit(newCapacity);
            idle.resize(newCapacity);
            idle.signal();
            taken.acquireUninterruptibly(newCapacity);
        }

        private void startAhead() {
            idle.reserve();
            start(0);
        }

        private void submit(int tasks) {
            for (int task = 0; task < tasks; task++) {
                waiting.incrementAndGet();
                idle.signal();
            }
        }

        private void awaitWorkers(int tasks) {
            taken.acquireUninterruptibly(tasks);
            if (idle.alive() != tasks) {
                throw new AssertionError(idle.alive() + " workers for " + tasks + " tasks");
            }
        }

        private boolean start(int roles) {
            new Thread(() -> work(roles)).start();
            return true;
        }

        private void work(int firstRoles) {
            IdleWorkers.Sleeper sleeper = new IdleWorkers.Sleeper();
            int roles = firstRoles;
            while (gate.tooManyWorkers || waiting.getAndUpdate(tasks -> Math.max(0, tasks - 1)) == 0) {
                if (!idle.park(sleeper, idle.startSpinning() ? roles | SPINNING : roles)) {
                    return;
                }
                roles = WOKEN;
            }
            if (roles != 0) {
                idle.stopSearching(roles);
            }
            taken.release();
        }
    }
}
