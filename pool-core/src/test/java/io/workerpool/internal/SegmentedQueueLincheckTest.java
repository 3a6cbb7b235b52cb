package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.MINUTES;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;

/** Interleaves the queue's operations, and checks that each result is one that a plain list could have given. */
@Isolated("Lincheck rewrites the classes of the whole JVM while it runs")
@Timeout(value = 10, unit = MINUTES)
class SegmentedQueueLincheckTest {

    /** The queue starts with the entries 0 to 5, whose places are known. */
    private static final int PLACED = 6;

    @Test
    void segmentsOfOneSlot() {
        check(SegmentsOfOne.class);
    }

    @Test
    void segmentsOfTwoSlots() {
        check(SegmentsOfTwo.class);
    }

    private static void check(Class<? extends RealQueue> subject) {
        List<Actor> empty = List.of(call("drain"));
        List<Actor> full = List.of();
        new ModelCheckingOptions()
                .sequentialSpecification(PlainList.class)
                // Adding at the end of a segment.
                .addCustomScenario(race(full, List.of(call("offer", 6), call("offer", 7)), List.of(call("offer", 8))))
                // The head catches up with the tail.
                .addCustomScenario(race(
                        empty,
                        List.of(call("offer", 6), call("poll")),
                        List.of(call("offer", 7), call("poll"), call("hasEntries"))))
                // A stop against a submitter.
                .addCustomScenario(race(
                        empty,
                        List.of(call("offer", 6), call("offer", 7)),
                        List.of(call("seal"), call("poll"), call("offer", 8))))
                // The head moves through segments while they are swept.
                .addCustomScenario(race(
                        full,
                        List.of(call("remove", 2), call("remove", 3)),
                        List.of(call("poll"), call("poll"), call("poll"))))
                // A sweep passes a segment that still holds an entry.
                .addCustomScenario(race(full, List.of(call("remove", 2), call("remove", 4)), List.of(call("take", 3))))
                // The last segment is emptied while the next is added.
                .addCustomScenario(race(
                        full,
                        List.of(call("remove", 4), call("remove", 5)),
                        List.of(call("offer", 6), call("take", 5))))
                .iterations(2)
                .actorsBefore(2)
                .actorsPerThread(3)
                .actorsAfter(4)
                .invocationsPerIteration(150)
                .minimizeFailedScenario(false)
                .check(subject);
    }

    /** Drains the queue afterwards, to see what was lost. */
    private static ExecutionScenario race(List<Actor> before, List<Actor> one, List<Actor> other) {
        return new ExecutionScenario(before, List.of(one, other), List.of(call("drain")), null);
    }

    private static Actor call(String name, Object... arguments) {
        return Arrays.stream(RealQueue.class.getMethods())
                .filter(method -> method.getName().equals(name))
                .map(method -> new Actor(method, List.of(arguments)))
                .findAny()
                .orElseThrow();
    }

    public abstract static class RealQueue {

        private final SegmentedQueue queue;
        private final SegmentedQueue.Position[] positions = new SegmentedQueue.Position[PLACED];

        RealQueue(int segmentSize) {
            queue = new SegmentedQueue(segmentSize, new JobQueue.Gate());
            for (int index = 0; index < PLACED; index++) {
                positions[index] = new SegmentedQueue.Position();
                queue.offer(index, positions[index]);
            }
        }

        @Operation
        public boolean offer(@Param(gen = IntGen.class, conf = "6:8") int entry) {
            return queue.offer(entry, null);
        }

        @Operation
        public Object poll() {
            return queue.poll();
        }

        @Operation
        public boolean hasEntries() {
            return queue.hasEntries();
        }

        @Operation
        public boolean remove(@Param(gen = IntGen.class, conf = "0:5") int entry) {
            return queue.remove(entry, positions[entry]);
        }

        @Operation
        public boolean take(@Param(gen = IntGen.class, conf = "0:8") int entry) {
            return queue.find(queued -> queued.equals(entry), true) != null;
        }

        @Operation
        public void seal() {
            queue.seal();
        }

        public String drain() {
            List<Object> entries = new ArrayList<>();
            for (Object entry = queue.poll(); entry != null; entry = queue.poll()) {
                entries.add(entry);
            }
            return entries.toString();
        }
    }

    /** Every offer adds a segment, and the first removals each sweep. */
    public static final class SegmentsOfOne extends RealQueue {
        public SegmentsOfOne() {
            super(1);
        }
    }

    public static final class SegmentsOfTwo extends RealQueue {
        public SegmentsOfTwo() {
            super(2);
        }
    }

    public static final class PlainList {

        private final Deque<Integer> entries =
                new ArrayDeque<>(IntStream.range(0, PLACED).boxed().toList());
        private boolean sealed;

        public boolean offer(int entry) {
            return !sealed && entries.add(entry);
        }

        public Object poll() {
            return entries.poll();
        }

        public boolean hasEntries() {
            return !entries.isEmpty();
        }

        public boolean remove(int entry) {
            return entries.removeFirstOccurrence(entry);
        }

        public boolean take(int entry) {
            return remove(entry);
        }

        public void seal() {
            sealed = true;
        }

        public String drain() {
            String all = entries.toString();
            entries.clear();
            return all;
        }
    }
}
