package io.workerpool.benchmark;

import java.math.BigDecimal;

/** What the pool must reach on a row: at least {@code bound} where more is better, and otherwise at most. */
record Target(Figure figure, Baseline baseline, double bound) {

    /** What the bound is a multiple of, and so who has to run beside the pool. */
    enum Baseline {
        BEST_PEER,
        /** The better of the two {@code ThreadPoolExecutor}s. */
        JDK,
        /** A virtual thread for each task. */
        VIRTUAL,
        INLINE_LIMIT,
        /** The bound is in the figure's own unit. */
        NONE
    }

    static Target timesFastestPeer(double ratio) {
        return new Target(Figure.THROUGHPUT, Baseline.BEST_PEER, ratio);
    }

    static Target timesJdk(double ratio) {
        return new Target(Figure.THROUGHPUT, Baseline.JDK, ratio);
    }

    boolean isMetBy(double reached) {
        return figure.moreIsBetter() ? reached >= bound : reached <= bound;
    }

    String describe() {
        return (figure.moreIsBetter() ? ">= " : "<= ")
                + BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString()
                + switch (baseline) {
                    case BEST_PEER, JDK, VIRTUAL -> "x";
                    case INLINE_LIMIT -> "x inline";
                    case NONE -> "";
                };
    }
}
