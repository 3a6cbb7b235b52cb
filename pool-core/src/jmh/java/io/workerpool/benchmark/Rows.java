package io.workerpool.benchmark;

import static io.workerpool.benchmark.Target.timesFastestPeer;
import static io.workerpool.benchmark.Target.timesJdk;

import io.workerpool.benchmark.Target.Baseline;
import java.util.List;
import java.util.stream.Stream;

/** The named rows and their targets. */
final class Rows {

    private static final Target TRICKLE = new Target(Figure.CPU_PER_TASK, Baseline.JDK, 1.25);
    private static final Target IDLE = new Target(Figure.WAKE_UPS, Baseline.NONE, 0);
    private static final Target ALLOCATION = new Target(Figure.BYTES_PER_TASK, Baseline.NONE, 32);
    private static final Target LATENCY = new Target(Figure.WAIT_P99, Baseline.JDK, 1);

    private static final Target VIRTUAL = new Target(Figure.THROUGHPUT, Baseline.VIRTUAL, 1);

    private static final List<Row> NAMED = List.of(
            speed("engine/empty-1-2", "empty:1:2:1024", timesFastestPeer(2)),
            speed("engine/empty-1-16", "empty:1:16:1024", timesFastestPeer(2)),
            speed("engine/empty-4-16", "empty:4:16:1024", timesFastestPeer(2)),
            speed("engine/empty-16-64", "empty:16:64:1024", timesFastestPeer(2)),
            speed("engine/queue-10", "empty:1:3:10", timesFastestPeer(1)),
            speed("engine/round-trip-1-16", "round-trip:1:16:1024", timesFastestPeer(10)),
            speed("engine/round-trip-6-16", "round-trip:6:16:1024", timesFastestPeer(2)),
            speed("engine/batch", "batch:1:16:1024", timesFastestPeer(1.5)),
            speed("engine/work-1us", "work-1us:4:16:1024", timesFastestPeer(1)),
            speed(
                    "engine/work-20us",
                    "work-20us:4:16:1024",
                    new Target(Figure.THROUGHPUT, Baseline.INLINE_LIMIT, 0.95)),
            speed("engine/sleep-1ms", "sleep-1ms:4:256:1024", timesFastestPeer(1)),
            speed("work/submit-1us", "submit-1us:4:16:1024", timesFastestPeer(1)),
            speed("work/submit-10us", "submit-10us:4:16:1024", timesFastestPeer(1)),
            speed("work/submit-100us", "submit-100us:4:16:1024", timesFastestPeer(1)),
            Row.parse("work/keys-1us", "keys-1us:4:16:1024", timesJdk(1)),
            Row.parse("work/keys-1us-long", "keys-1us:4:16:100000", timesJdk(1)),
            Row.parse("work/keys-10us", "keys-10us:4:16:1024", timesJdk(1)),
            Row.parse("work/keys-100us", "keys-100us:4:16:1024", timesJdk(1)),
            Row.parse("manners/trickle", "trickle:1:16:1024", TRICKLE),
            Row.parse("manners/idle", "idle:1:16:1024", IDLE),
            Row.parse("manners/loaded-empty", "empty:4:16:1024:loaded", timesFastestPeer(1)),
            Row.parse("manners/loaded-round-trip", "round-trip:1:16:1024:loaded", timesFastestPeer(1)),
            Row.parse("manners/loaded-queue-10", "empty:1:3:10:loaded", timesFastestPeer(1)),
            Row.parse("manners/bytes-add-task", "add-task:4:16:1024", ALLOCATION),
            Row.parse("manners/bytes-execute", "empty:4:16:1024", ALLOCATION),
            Row.parse("manners/latency", "half-load:1:16:1024", LATENCY),
            // Odd sizes, which show whether the pool is tuned to the ones above.
            speed("sizes/empty-1-5", "empty:1:5:300", timesFastestPeer(2)),
            speed("sizes/empty-2-8", "empty:2:8:1000", timesFastestPeer(2)),
            speed("sizes/empty-3-40", "empty:3:40:20000", timesFastestPeer(2)),
            speed("sizes/round-trip-1-5", "round-trip:1:5:50", timesFastestPeer(10)),
            // Each way in, and the ends of each range. These have no target of their own, but to keep up.
            Row.parse("ways/add-task", "add-task:3:12:700", timesJdk(1)),
            Row.parse("ways/try-add-task", "try-add-task:3:12:700", timesJdk(1)),
            Row.parse("ways/submit", "submit:3:12:700", timesJdk(1)),
            Row.parse("ways/invoke-all", "invoke-all:1:12:700", timesJdk(1)),
            Row.parse("scale/capacity-1", "empty:3:1:700", timesJdk(1)),
            Row.parse("scale/capacity-1000", "empty:3:1000:700", timesJdk(1)),
            Row.parse("scale/capacity-10000", "empty:3:10000:700", timesJdk(1)),
            Row.parse("scale/queue-0", "empty:3:12:0", timesJdk(1)),
            Row.parse("scale/queue-1m", "empty:3:12:1000000", timesJdk(1)),
            Row.parse("scale/queue-10m", "empty:3:12:10000000", timesJdk(1)),
            Row.parse("scale/submitters-100", "empty:100:12:700", timesJdk(1)),
            Row.parse("scale/submitters-1000", "empty:1000:12:700", timesJdk(1)),
            Row.parse("features/keys-10", "keys-10:4:16:1024", timesJdk(1)),
            Row.parse("features/keys-10-long", "keys-10:4:16:100000", timesJdk(1)),
            Row.parse("features/keys-100k", "keys-100k:4:16:1024", timesJdk(2)),
            Row.parse("features/keys-100k-long", "keys-100k:4:16:100000", timesJdk(2)),
            Row.parse("features/priorities", "priorities:4:16:1024", timesJdk(2)),
            Row.parse("features/priorities-long", "priorities:4:16:100000", timesJdk(2)),
            Row.parse("features/run-timeout", "run-timeout:4:16:1024", timesJdk(2)),
            Row.parse("features/run-timeout-long", "run-timeout:4:16:100000", timesJdk(2)),
            Row.parse("features/group", "group:1:16:1024", timesJdk(1.5)),
            Row.parse("features/group-short", "group:1:16:32", timesJdk(1.5)),
            Row.parse("features/map", "map:1:16:1024", timesJdk(1.5)),
            Row.parse("features/map-short", "map:1:16:32", timesJdk(1.5)),
            Row.parse("features/virtual", "virtual-sleep:4:10000:1024", VIRTUAL),
            Row.parse("features/virtual-no-queue", "virtual-sleep:4:10000:0", VIRTUAL));

    private Rows() {}

    /** Returns those that this JVM can run. */
    static List<Row> all() {
        return NAMED.stream()
                .filter(row -> row.workload() != Workload.VIRTUAL_SLEEP || Contender.VIRTUAL.isAvailable())
                .toList();
    }

    /** Returns the row of a shape, or those whose group, name or both are {@code choice}, where * is any text. */
    static List<Row> choose(String choice) {
        if (choice.contains(":")) {
            return List.of(adHoc(choice));
        }
        String pattern = ("\\Q" + choice + "\\E").replace("*", "\\E.*\\Q");
        List<Row> chosen = all().stream()
                .filter(row -> Stream.concat(
                                Stream.of(row.name()), Stream.of(row.name().split("/", -1)))
                        .anyMatch(name -> name.matches(pattern)))
                .toList();
        if (chosen.isEmpty()) {
            throw new IllegalArgumentException("No row is named '" + choice + "'");
        }
        return chosen;
    }

    private static Row adHoc(String shape) {
        Target parity = timesFastestPeer(1);
        Target target = switch (Row.parse(shape, shape, parity).workload()) {
            case TRICKLE -> TRICKLE;
            case IDLE -> IDLE;
            case HALF_LOAD -> LATENCY;
            case KEYS_10, KEYS_1US, KEYS_10US, KEYS_100US, KEYS_100K, PRIORITIES, RUN_TIMEOUT, GROUP, MAP, INVOKE_ALL ->
                timesJdk(1);
            case VIRTUAL_SLEEP -> VIRTUAL;
            default -> parity;
        };
        return Row.parse("ad hoc", shape, target);
    }

    /** On one core nothing runs side by side, and the pool only has to keep up. */
    private static Row speed(String name, String shape, Target target) {
        return Row.parse(name, shape, Runtime.getRuntime().availableProcessors() == 1 ? timesFastestPeer(0.8) : target);
    }
}
