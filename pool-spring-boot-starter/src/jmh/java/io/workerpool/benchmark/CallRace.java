package io.workerpool.benchmark;

import static io.workerpool.benchmark.CallBenchmark.Contender.POOLED;
import static java.util.stream.Collectors.joining;

import io.workerpool.benchmark.CallBenchmark.Contender;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.ScalarResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Races {@code @PooledAsync} against {@code @Async}. A row is {@code way:full|bare:callers:workers:queue}. */
public final class CallRace {

    private static final List<String> ROWS = List.of(
            "call:full:1:16:1024",
            "call:full:4:16:1024",
            "call:bare:1:16:1024",
            "call:bare:4:16:1024",
            "work-1us:full:4:16:1024",
            "work-10us:full:4:16:1024",
            "work-100us:full:4:16:1024",
            "join:full:1:16:1024",
            "keyed:full:4:16:1024",
            "bean:full:4:16:1024",
            "call:full:3:200:50000");

    private static final int CALIBRATION_STEPS = 20_000;

    /** Work is a fixed number of steps: a method that watched the clock would count its time off the core as work. */
    private static final double STEPS_PER_MICROSECOND = calibrate();

    private CallRace() {}

    private static double calibrate() {
        long fastest = Long.MAX_VALUE;
        for (int round = 0; round < 5_000; round++) {
            long start = System.nanoTime();
            Blackhole.consumeCPU(CALIBRATION_STEPS);
            fastest = Math.min(fastest, System.nanoTime() - start);
        }
        return CALIBRATION_STEPS * 1000.0 / fastest;
    }

    /** The arguments are rows, and the names of the peers to race; by default all of both. */
    static void run(List<String> arguments) throws RunnerException {
        List<String> rows =
                arguments.stream().filter(argument -> argument.contains(":")).toList();
        List<Contender> named = arguments.stream()
                .filter(argument -> !argument.contains(":"))
                .map(Contender::valueOf)
                .toList();
        List<Contender> peers = named.isEmpty() ? List.copyOf(EnumSet.complementOf(EnumSet.of(POOLED))) : named;
        System.out.println("| row | `@PooledAsync` | each peer | CPU ns, ours | CPU ns, best peer | ratio | target |");
        System.out.println("|---|---|---|---|---|---|---|");
        for (String row : rows.isEmpty() ? ROWS : rows) {
            Samples<Contender> speed = new Samples<>();
            Samples<Contender> cpu = new Samples<>();
            for (int fork = 0; fork < Samples.FORKS; fork++) {
                for (Contender contender :
                        Stream.concat(Stream.of(POOLED), peers.stream()).toList()) {
                    RunResult result = fork(row.split(":", -1), contender);
                    speed.add(contender, result.getPrimaryResult().getScore());
                    cpu.add(contender, result.getSecondaryResults().get("cpu").getScore());
                }
            }
            Contender best = Collections.max(peers, Comparator.comparing(speed::median));
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f | %s | %,.0f | %,.0f | %.2fx | >= %dx |%n",
                    row,
                    speed.median(POOLED),
                    peers.stream()
                            .map(peer -> String.format(Locale.ROOT, "%s %,.0f", peer, speed.median(peer)))
                            .collect(joining("; ")),
                    cpu.median(POOLED),
                    cpu.median(best),
                    speed.median(POOLED) / speed.median(best),
                    target(row));
        }
    }

    /** The other ways in have no target of their own, but to keep up. */
    private static int target(String row) {
        return row.startsWith("call:") ? 2 : row.startsWith("join:") ? 5 : 1;
    }

    /** Beside hundreds of busy workers the JIT compiler gets a sliver of a core, and needs that much longer. */
    private static int warmupMillis(int workers) {
        return Integer.getInteger("warmup", workers > 64 ? 8000 : 3000);
    }

    private static RunResult fork(String[] row, Contender contender) throws RunnerException {
        String[] way = row[0].split("-", -1);
        return new Runner(new OptionsBuilder()
                        .include(CallBenchmark.class.getName() + "." + way[0])
                        .param(
                                "steps",
                                Long.toString(
                                        way.length == 1
                                                ? 0
                                                : Math.round(Integer.parseInt(way[1].replace("us", ""))
                                                        * STEPS_PER_MICROSECOND)))
                        .param("contender", contender.name())
                        .param("full", Boolean.toString(row[1].equals("full")))
                        .threads(Integer.parseInt(row[2]))
                        .param("workers", row[3])
                        .param("queue", row[4])
                        .forks(1)
                        .warmupIterations(1)
                        .warmupTime(TimeValue.milliseconds(warmupMillis(Integer.parseInt(row[3]))))
                        .measurementIterations(1)
                        .measurementTime(TimeValue.milliseconds(700))
                        .timeUnit(TimeUnit.MILLISECONDS)
                        .addProfiler(Cpu.class.getName())
                        .jvmArgsPrepend(
                                "-Xms256m",
                                "-Xmx256m",
                                "-XX:+AlwaysPreTouch",
                                "-Djmh.shutdownTimeout=0",
                                "-Djmh.shutdownTimeout.step=0")
                        .verbosity(VerboseMode.SILENT)
                        .shouldFailOnError(true)
                        .build())
                .runSingle();
    }

    /** The whole process's CPU time for each call. */
    public static final class Cpu implements InternalProfiler {

        private long before;

        @Override
        public String getDescription() {
            return "CPU time";
        }

        @Override
        public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
            before = used();
        }

        @Override
        public List<ScalarResult> afterIteration(
                BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
            double perCall = (double) (used() - before) / result.getMetadata().getAllOps();
            return List.of(new ScalarResult("cpu", perCall, "ns", AggregationPolicy.AVG));
        }

        private static long used() {
            return ProcessHandle.current()
                    .info()
                    .totalCpuDuration()
                    .orElseThrow()
                    .toNanos();
        }
    }
}
