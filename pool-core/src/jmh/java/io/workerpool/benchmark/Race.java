package io.workerpool.benchmark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import joptsimple.OptionException;
import org.openjdk.jmh.runner.RunnerException;

/** Runs the chosen rows, prints each one's medians as it ends, and writes every fork's figures to a CSV file. */
public final class Race {

    private final Plan plan;
    private final Forks forks;
    private final PrintWriter csv;

    private Race(Plan plan, PrintWriter csv) {
        this.plan = plan;
        this.forks = new Forks(plan, Work.calibrate());
        this.csv = csv;
    }

    public static void main(String[] arguments) throws IOException, RunnerException {
        if (List.of(arguments).contains("--help")) {
            System.out.print(Plan.usage());
            return;
        }
        Plan plan;
        try {
            plan = Plan.parse(arguments);
        } catch (OptionException | IllegalArgumentException e) {
            System.err.println(e.getMessage() + ". See --help.");
            System.exit(2);
            return;
        }
        Files.createDirectories(plan.csv().toAbsolutePath().getParent());
        Files.deleteIfExists(plan.log());
        try (var csv = new PrintWriter(Files.newBufferedWriter(plan.csv()), /* autoFlush= */ true)) {
            new Race(plan, csv).run();
        }
    }

    private void run() throws IOException, RunnerException {
        System.out.printf(
                "Java %s; cores: %d; medians of %d forks, each of %d warm-up and %d measured iterations of %d ms.%n"
                        + "A shape is workload:submitters:workers:queue.%n%n",
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                plan.forks(),
                plan.warmups(),
                plan.iterations(),
                plan.iterationMillis());
        csv.println("row,shape,contender,fork," + eachFigure(Names::of));
        var table = new Table(plan.contenders());
        System.out.println(table.header());
        for (Row row : plan.rows()) {
            System.out.println(table.line(row, race(row)));
        }
        System.out.printf("%nEvery fork's figures: %s%n", plan.csv().toAbsolutePath());
    }

    /** Contenders take turns, so that a machine whose speed drifts does not favour one. */
    private Standings race(Row row) throws IOException, RunnerException {
        var standings = new Standings(row.target());
        List<Contender> field = plan.contenders().stream().filter(row::needs).toList();
        for (int fork = 1; fork <= plan.forks(); fork++) {
            for (Contender contender : field) {
                Map<Figure, Double> figures = forks.run(row, contender);
                standings.add(contender, figures);
                String values = eachFigure(figure -> csvNumber(figures.get(figure)));
                csv.printf(Locale.ROOT, "%s,%s,%s,%d,%s%n", row.name(), row.shape(), Names.of(contender), fork, values);
            }
        }
        return standings;
    }

    private static String eachFigure(Function<Figure, String> cell) {
        return Arrays.stream(Figure.values()).map(cell).collect(joining(","));
    }

    private static String csvNumber(double value) {
        return Double.isFinite(value) ? String.format(Locale.ROOT, "%.2f", value) : "";
    }
}
