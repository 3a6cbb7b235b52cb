package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.workerpool.internal.OutcomeCounters.Outcome;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;

/** Interleaves takers, workers and a close, and checks each result against a plain counter. */
@Isolated("Lincheck rewrites the classes of the whole JVM while it runs")
@Timeout(value = 10, unit = MINUTES)
class PermitsLincheckTest {

    private static final int BOUND = 3;

    /** Tasks in the pool at the start: as many as there are ways to release a permit, each of which is used once. */
    private static final int UNFINISHED = 2;

    @Test
    void theBoundIsExact() {
        new ModelCheckingOptions()
                .sequentialSpecification(PlainCounter.class)
                .iterations(12)
                .actorsBefore(0)
                .actorsPerThread(3)
                .actorsAfter(2)
                .invocationsPerIteration(150)
                .minimizeFailedScenario(false)
                .check(RealPermits.class);
    }

    public static final class RealPermits {

        private final Permits permits = new Permits();

        public RealPermits() {
            permits.setBound(BOUND);
            for (int task = 0; task < UNFINISHED; task++) {
                permits.tryAcquire();
            }
        }

        @Operation
        public boolean tryAcquire() {
            return permits.tryAcquire();
        }

        @Operation
        public boolean tryAcquireAsFirst() {
            return permits.tryAcquireAsFirst();
        }

        @Operation(runOnce = true)
        public void succeed() {
            permits.release(0, Outcome.SUCCEEDED);
        }

        @Operation(runOnce = true)
        public void fail() {
            permits.release(1, Outcome.FAILED);
        }

        @Operation(runOnce = true)
        public void close() {
            permits.close(false);
        }

        @Operation
        public long everAcquired() {
            return permits.everAcquired();
        }
    }

    public static final class PlainCounter {

        private long taken = UNFINISHED;
        private long freed;
        private boolean closed;

        public boolean tryAcquire() {
            if (closed || taken - freed == BOUND) {
                return false;
            }
            taken++;
            return true;
        }

        public boolean tryAcquireAsFirst() {
            return tryAcquire();
        }

        public void succeed() {
            freed++;
        }

        public void fail() {
            freed++;
        }

        public void close() {
            closed = true;
        }

        public long everAcquired() {
            return taken;
        }
    }
}
