package io.workerpool.benchmark;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The figures of several runs, by contender. */
final class Samples<K> {

    static final int FORKS = Integer.getInteger("forks", 5);

    private final Map<K, List<Double>> figures = new HashMap<>();

    void add(K contender, double figure) {
        figures.computeIfAbsent(contender, first -> new ArrayList<>()).add(figure);
    }

    double median(K contender) {
        return percentile(contender, 50);
    }

    double percentile(K contender, int percent) {
        List<Double> sorted = figures.get(contender).stream().sorted().toList();
        return sorted.get((sorted.size() * percent + 99) / 100 - 1);
    }
}
