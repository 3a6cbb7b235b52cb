package io.workerpool.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Has JMH measure one contender on one row, in a JVM of its own that inherits this one's flags. */
record Forks(Plan plan, Work work) {

    private static final String[] FLAGS = {
        // An untouched heap would charge page faults to whoever allocates.
        "-XX:+AlwaysPreTouch",
        // Exit without waiting for the executor's threads.
        "-Djmh.shutdownTimeout=0",
        "-Djmh.shutdownTimeout.step=0",
        // Jetty would warn in the middle of the table that it has no logger.
        "-Dslf4j.internal.verbosity=ERROR"
    };

    Map<Figure, Double> run(Row row, Contender contender) throws IOException, RunnerException {
        RunResult result;
        try (var unused = new BusyHost(row.loaded() ? Runtime.getRuntime().availableProcessors() : 0);
                var output = new PrintStream(
                        Files.newOutputStream(plan.log(), StandardOpenOption.CREATE, StandardOpenOption.APPEND),
                        false,
                        UTF_8)) {
            var format = OutputFormatFactory.createFormatInstance(output, VerboseMode.NORMAL);
            result = new Runner(options(row, contender).build(), format).runSingle();
        }
        Map<Figure, Double> figures = new EnumMap<>(Figure.class);
        for (Figure figure : Figure.values()) {
            figures.put(figure, result.getSecondaryResults().get(figure.name()).getScore());
        }
        return figures;
    }

    private ChainedOptionsBuilder options(Row row, Contender contender) {
        String heap = row.queue() < 1_000_000 ? "256m" : "2g";
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(PoolBenchmark.class.getName())
                .param("contender", contender.name())
                .param("workload", row.workload().name())
                .param("workers", Integer.toString(row.workers()))
                .param("queue", Integer.toString(row.queue()))
                .param("stepsPerMicrosecond", Double.toString(work.stepsPerMicrosecond()))
                .threads(row.submitters())
                // JMH lines threads up by keeping them busy, which with hundreds of them can take minutes.
                .syncIterations(row.submitters() <= 64)
                .forks(1)
                .addProfiler(Meter.class)
                .jvmArgsPrepend(Stream.concat(Stream.of("-Xms" + heap, "-Xmx" + heap), Stream.of(FLAGS))
                        .toArray(String[]::new))
                .timeout(TimeValue.milliseconds(plan.iterationMillis() + 30_000L))
                .shouldFailOnError(true);
        if (row.workload() == Workload.IDLE) {
            // Let the first second pass, then watch for long enough to catch a slow timer.
            return options.warmupIterations(1)
                    .warmupTime(TimeValue.seconds(1))
                    .measurementIterations(1)
                    .measurementTime(TimeValue.seconds(3));
        }
        // On a loaded host the JIT compiler gets a fraction of a core, and would still be at work in the measurement.
        return options.warmupIterations(plan.warmups() * (row.loaded() ? 3 : 1))
                .warmupTime(TimeValue.milliseconds(plan.iterationMillis()))
                .measurementIterations(plan.iterations())
                .measurementTime(TimeValue.milliseconds(plan.iterationMillis()));
    }
}
