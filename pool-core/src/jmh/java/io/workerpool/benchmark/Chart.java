package io.workerpool.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Draws the ratios in the tables that the races print. Usage: {@code Chart chart.svg table.md ...}. */
public final class Chart {

    private static final Pattern RATIO = Pattern.compile("(\\d+(?:\\.\\d+)?)x");

    private static final int WIDTH = 760;
    private static final int LINE = 20;
    private static final int TOP = 56;
    private static final int PARITY = 360;
    private static final int PIXELS_PER_DOUBLING = 56;

    /** {@code target} is NaN where the row's target is not a ratio to the best peer. */
    private record Bar(String row, double ratio, double target) {}

    private Chart() {}

    public static void main(String[] arguments) throws IOException {
        List<Bar> bars = new ArrayList<>();
        for (int file = 1; file < arguments.length; file++) {
            read(Files.readAllLines(Path.of(arguments[file])), bars);
        }
        try (var svg = new Formatter(arguments[0], UTF_8, Locale.ROOT)) {
            draw(bars, svg);
        }
    }

    private static void read(List<String> lines, List<Bar> bars) {
        List<List<String>> table = lines.stream()
                .filter(line -> line.startsWith("|"))
                .map(line -> Stream.of(line.split("\\|", -1)).map(String::strip).toList())
                .toList();
        int ratio = table.get(0).indexOf("ratio");
        int target = table.get(0).indexOf("target");
        for (List<String> cells : table.subList(2, table.size())) {
            boolean ofPeer = target >= 0 && cells.get(target).endsWith("x");
            bars.add(new Bar(cells.get(1), number(cells.get(ratio)), ofPeer ? number(cells.get(target)) : Double.NaN));
        }
    }

    private static double number(String cell) {
        return Double.parseDouble(
                RATIO.matcher(cell).results().findFirst().orElseThrow().group(1));
    }

    private static void draw(List<Bar> bars, Formatter svg) {
        int bottom = TOP + LINE * bars.size();
        svg.format(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>%n",
                WIDTH, bottom + 10);
        svg.format("<rect width='100%%' height='100%%' fill='white'/>%n");
        svg.format(
                "<text x='10' y='20' font-size='14'>Throughput over the fastest peer's. A black mark is the target.</text>%n");
        for (double ratio = 0.25; ratio <= 64; ratio *= 2) {
            svg.format(
                    "<path d='M%.0f %dV%d' stroke='%s'/>",
                    position(ratio), TOP - 4, bottom, ratio == 1 ? "#555" : "#ddd");
            svg.format(
                    "<text x='%.0f' y='%d' text-anchor='middle'>%s×</text>%n",
                    position(ratio),
                    TOP - 10,
                    BigDecimal.valueOf(ratio).stripTrailingZeros().toPlainString());
        }
        int top = TOP;
        for (Bar bar : bars) {
            double end = position(bar.ratio);
            svg.format(
                    "<text x='10' y='%d'>%s</text><text x='240' y='%d' text-anchor='end'>%.2f×</text>",
                    top + 13, bar.row, top + 13, bar.ratio);
            svg.format(
                    "<rect x='%.0f' y='%d' width='%.0f' height='12' fill='%s'/>",
                    Math.min(end, PARITY),
                    top + 3,
                    Math.abs(end - PARITY),
                    bar.ratio < bar.target ? "#d55e00" : "#0072b2");
            if (!Double.isNaN(bar.target)) {
                svg.format("<path d='M%.0f %dv18' stroke='black' stroke-width='2'/>", position(bar.target), top);
            }
            svg.format("%n");
            top += LINE;
        }
        svg.format("</svg>%n");
    }

    private static double position(double ratio) {
        return PARITY + PIXELS_PER_DOUBLING * Math.log(ratio) / Math.log(2);
    }
}
