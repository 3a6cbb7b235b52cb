package io.workerpool.benchmark;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The forks of one row, and how the pool's median compares. A figure that was not taken is NaN. */
final class Standings {

    private final Target target;
    private final Map<Contender, List<Map<Figure, Double>>> forks = new EnumMap<>(Contender.class);

    Standings(Target target) {
        this.target = target;
    }

    void add(Contender contender, Map<Figure, Double> fork) {
        forks.computeIfAbsent(contender, unused -> new ArrayList<>()).add(fork);
    }

    double median(Contender contender, Figure figure) {
        double[] sorted = forks.getOrDefault(contender, List.of()).stream()
                .mapToDouble(fork -> fork.get(figure))
                .sorted()
                .toArray();
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    Optional<Contender> bestPeer() {
        Comparator<Contender> ascending = Comparator.comparingDouble(peer -> median(peer, target.figure()));
        return forks.keySet().stream()
                .filter(Contender::isPeer)
                .max(target.figure().moreIsBetter() ? ascending : ascending.reversed());
    }

    double ratioTo(Contender other) {
        return median(Contender.POOL, target.figure()) / median(other, target.figure());
    }

    /** Returns what the target's bound is compared with. */
    double reached() {
        return switch (target.baseline()) {
            case BEST_PEER, JDK, VIRTUAL -> bestPeer().map(this::ratioTo).orElse(Double.NaN);
            case INLINE_LIMIT -> ratioTo(Contender.INLINE);
            case NONE -> median(Contender.POOL, target.figure());
        };
    }
}
