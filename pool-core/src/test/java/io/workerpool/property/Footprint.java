package io.workerpool.property;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Arrays;

/** Prints the live heap and the thread count during a soak, and fails if either grows. */
final class Footprint {

    /** For classes, code and caches that arrive late. A leak of one byte per 200 tasks exceeds it in a full soak. */
    private static final long HEAP_ALLOWANCE = 4 << 20;

    private final long start = System.nanoTime();
    private final int mostThreads;
    private long firstHeap;

    /** Allows for that many threads beyond those alive now, and the one that keeps the JVM alive. */
    Footprint(int moreThreads) {
        mostThreads = threads() + moreThreads + 1;
    }

    /** Returns how long a soak should last. */
    static Duration soakTime() {
        return Duration.ofSeconds(Long.getLong("soak.seconds", 60));
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }

    void check(long tasks) {
        // A thread outlives its pool by a moment. Polling here keeps Awaitility from adding a thread of its own.
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(Round.PATIENCE)
                .untilAsserted(() -> assertThat(threads()).as("threads").isLessThanOrEqualTo(mostThreads));
        ManagementFactory.getMemoryMXBean().gc();
        // As the collection left it: the current figure also counts each buffer that a thread has claimed since.
        long heap = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(area -> area.getType() == MemoryType.HEAP)
                .mapToLong(area -> area.getCollectionUsage().getUsed())
                .sum();
        System.out.printf(
                "%5d s %,15d tasks %,9d KiB heap %,7d threads%n", elapsed().toSeconds(), tasks, heap >> 10, threads());
        if (firstHeap == 0) {
            firstHeap = heap;
        }
        assertThat(heap).as("live heap").isLessThanOrEqualTo(firstHeap + HEAP_ALLOWANCE);
    }

    /** Leaves out the shared timer's threads, which come and go with the load. */
    private static int threads() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return (int) Arrays.stream(threads.getThreadInfo(threads.getAllThreadIds()))
                .filter(thread -> thread != null && !thread.getThreadName().startsWith("pool-timer"))
                .count();
    }
}
