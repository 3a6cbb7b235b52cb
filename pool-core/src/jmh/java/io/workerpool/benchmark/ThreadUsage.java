package io.workerpool.benchmark;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What Linux's scheduler has counted for one thread of this process, be it Java's or the JVM's own. It counts in
 * nanoseconds, where the JDK's process CPU time moves in steps of 10 ms: as much as a trickle uses in an iteration.
 */
record ThreadUsage(String name, long cpuNanos, long timesScheduled) {

    private static final Path CALLER = Path.of("/proc/thread-self");

    /** Returns every thread but the caller, whose work is this reading, by id. It is empty on other systems. */
    static Map<String, ThreadUsage> snapshot() {
        Map<String, ThreadUsage> threads = new HashMap<>();
        if (!Files.exists(CALLER.resolve("schedstat"))) {
            return threads;
        }
        try {
            Path caller = CALLER.toRealPath();
            for (File thread : caller.getParent().toFile().listFiles()) {
                read(thread.toPath(), threads);
            }
            threads.remove(caller.getFileName().toString());
            return threads;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns what each live thread has used since {@code earlier}. */
    static List<ThreadUsage> since(Map<String, ThreadUsage> earlier) {
        Map<String, ThreadUsage> now = snapshot();
        earlier.forEach((id, before) -> now.computeIfPresent(id, (unused, after) -> after.minus(before)));
        return List.copyOf(now.values());
    }

    boolean isCompiler() {
        return name.contains("CompilerThre"); // Linux keeps 15 characters of a name.
    }

    boolean belongsToPool() {
        return name.startsWith("pool-");
    }

    private ThreadUsage minus(ThreadUsage before) {
        return new ThreadUsage(name, cpuNanos - before.cpuNanos, timesScheduled - before.timesScheduled);
    }

    private static void read(Path thread, Map<String, ThreadUsage> into) throws IOException {
        try {
            String name = Files.readString(thread.resolve("comm")).strip();
            String[] counts =
                    Files.readString(thread.resolve("schedstat")).strip().split(" ", -1);
            into.put(
                    thread.getFileName().toString(),
                    new ThreadUsage(name, Long.parseLong(counts[0]), Long.parseLong(counts[2])));
        } catch (IOException e) {
            // A thread may end between being listed and being read.
            if (Files.exists(thread)) {
                throw e;
            }
        }
    }
}
