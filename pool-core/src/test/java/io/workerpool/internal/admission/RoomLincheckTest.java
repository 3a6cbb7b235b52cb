package io.workerpool.internal.admission;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.workerpool.internal.support.Ending;
import io.workerpool.internal.support.Sizes;
import io.workerpool.internal.support.Tally;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;

/** Interleaves takers, workers and a close, and checks each result against a plain counter. */
@Isolated("Lincheck rewrites the classes of the whole JVM while it runs")
@Timeout(value = 10, unit = MINUTES)
class RoomLincheckTest {

    private static final int BOUND = 3;

    /** Tasks in the pool at the start: as many as there are ways to free room, each of which is used once. */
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
                .check(RealRoom.class);
    }

    public static final class RealRoom {

        private final Tally tally = new Tally();
        private final Room room = new Room(new Sizes(BOUND, 0), tally);

        public RealRoom() {
            for (int task = 0; task < UNFINISHED; task++) {
                room.tryTake();
            }
        }

        @Operation
        public boolean tryTake() {
            return room.tryTake();
        }

        @Operation
        public boolean tryTakePromised() {
            return room.tryTakePromised();
        }

        @Operation(runOnce = true)
        public void succeed() {
            tally.record(0, Ending.SUCCEEDED);
        }

        @Operation(runOnce = true)
        public void fail() {
            tally.record(1, Ending.FAILED);
        }

        @Operation(runOnce = true)
        public void close() {
            room.close(false);
        }

        @Operation
        public long everTaken() {
            return room.everTaken();
        }
    }

    public static final class PlainCounter {

        private long taken = UNFINISHED;
        private long freed;
        private boolean closed;

        public boolean tryTake() {
            if (closed || taken - freed == BOUND) {
                return false;
            }
            taken++;
            return true;
        }

        public boolean tryTakePromised() {
            return tryTake();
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

        public long everTaken() {
            return taken;
        }
    }
}
