package io.workerpool.benchmark;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import joptsimple.OptionParser;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/** What the command line asks for. */
record Plan(
        List<Row> rows,
        List<Contender> contenders,
        int forks,
        int warmups,
        int iterations,
        int iterationMillis,
        Path csv) {

    /** Where JMH prints, so that it does not break up the table. */
    Path log() {
        return Path.of(csv + ".log");
    }

    static String usage() {
        return """
                Usage: Race [options] [row ...]

                A row is a group (engine), a name (empty-1-2), a pattern (loaded-*), or a shape of any sizes,
                workload:submitters:workers:queue[:loaded], which is held to 1x. The default is every named row.

                  --contenders a,b  who races (all that this JVM has): %s
                  --forks n         forks of each contender, taken in turn (5)
                  --warmups n       warm-up iterations in a fork (2); three times as many on a loaded host
                  --iterations n    measured iterations in a fork (2)
                  --millis n        length of an iteration (400)
                  --csv file        where each fork's figures go (target/benchmark.csv); JMH's output goes to file.log

                Rows:
                %s""".formatted(
                        Arrays.stream(Contender.values()).map(Names::of).collect(joining(",")),
                        Rows.all().stream()
                                .map(row -> "  %-27s %s%n".formatted(row.name(), row.shape()))
                                .collect(joining()));
    }

    static Plan parse(String... arguments) {
        var parser = new OptionParser();
        OptionSpec<String> rows = parser.nonOptions();
        OptionSpec<String> contenders =
                parser.accepts("contenders").withRequiredArg().withValuesSeparatedBy(',');
        OptionSpec<Integer> forks = number(parser, "forks", 5);
        OptionSpec<Integer> warmups = number(parser, "warmups", 2);
        OptionSpec<Integer> iterations = number(parser, "iterations", 2);
        OptionSpec<Integer> millis = number(parser, "millis", 400);
        OptionSpec<String> csv = parser.accepts("csv").withRequiredArg().defaultsTo("target/benchmark.csv");
        OptionSet given = parser.parse(arguments);
        return new Plan(
                rows(given.valuesOf(rows)),
                contenders(given.valuesOf(contenders)),
                positive(given, forks),
                positive(given, warmups),
                positive(given, iterations),
                positive(given, millis),
                Path.of(given.valueOf(csv)));
    }

    private static List<Row> rows(List<String> choices) {
        if (choices.isEmpty()) {
            return Rows.all();
        }
        return choices.stream()
                .flatMap(choice -> Rows.choose(choice).stream())
                .distinct()
                .toList();
    }

    private static List<Contender> contenders(List<String> names) {
        if (names.isEmpty()) {
            return Arrays.stream(Contender.values())
                    .filter(Contender::isAvailable)
                    .toList();
        }
        List<Contender> named = names.stream()
                .map(name -> Names.parse(Contender.class, name))
                .distinct()
                .toList();
        if (!named.stream().allMatch(Contender::isAvailable)) {
            throw new IllegalArgumentException("Virtual threads need Java 21 or later");
        }
        return named;
    }

    private static OptionSpec<Integer> number(OptionParser parser, String name, int byDefault) {
        return parser.accepts(name).withRequiredArg().ofType(Integer.class).defaultsTo(byDefault);
    }

    private static int positive(OptionSet given, OptionSpec<Integer> option) {
        int value = given.valueOf(option);
        if (value < 1) {
            throw new IllegalArgumentException(
                    "--" + option.options().get(0) + " must be at least 1, but was " + value);
        }
        return value;
    }
}
