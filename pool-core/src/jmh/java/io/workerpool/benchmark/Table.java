package io.workerpool.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Words the medians as the lines of a Markdown table, with a column for each contender. */
record Table(List<Contender> contenders) {

    private static final String ABSENT = "-";

    String header() {
        List<String> cells = new ArrayList<>(List.of("row", "shape", "unit"));
        contenders.forEach(contender -> cells.add(Names.of(contender)));
        cells.addAll(List.of("best peer", "CPU ns/task, pool", "CPU ns/task, peer", "ratio", "target", "result"));
        return join(cells) + System.lineSeparator() + join(Collections.nCopies(cells.size(), "---"));
    }

    String line(Row row, Standings standings) {
        Target target = row.target();
        List<String> cells = new ArrayList<>(List.of(row.name(), row.shape(), target.figure().unit));
        contenders.forEach(contender -> cells.add(number(standings.median(contender, target.figure()))));
        cells.add(standings.bestPeer().map(Names::of).orElse(ABSENT));
        cells.add(number(standings.median(Contender.POOL, Figure.CPU_PER_TASK)));
        cells.add(standings
                .bestPeer()
                .map(peer -> number(standings.median(peer, Figure.CPU_PER_TASK)))
                .orElse(ABSENT));
        cells.add(ratios(standings));
        cells.add(target.describe());
        double reached = standings.reached();
        cells.add(Double.isNaN(reached) ? ABSENT : target.isMetBy(reached) ? "met" : "**missed**");
        return join(cells);
    }

    private static String ratios(Standings standings) {
        String toPeer = ratio(standings.bestPeer().map(standings::ratioTo).orElse(Double.NaN));
        double toLimit = standings.ratioTo(Contender.INLINE);
        return Double.isNaN(toLimit) ? toPeer : toPeer + " (" + ratio(toLimit) + " inline)";
    }

    private static String ratio(double value) {
        return Double.isFinite(value) ? String.format(Locale.ROOT, "%.2fx", value) : ABSENT;
    }

    private static String number(double value) {
        return Double.isFinite(value) ? String.format(Locale.ROOT, value < 100 ? "%.1f" : "%,.0f", value) : ABSENT;
    }

    private static String join(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |";
    }
}
