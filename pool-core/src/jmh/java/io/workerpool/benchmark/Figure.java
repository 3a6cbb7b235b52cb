package io.workerpool.benchmark;

/** What is measured in every fork. */
enum Figure {
    THROUGHPUT("k tasks/s"),
    CPU_PER_TASK("CPU ns/task"),
    BYTES_PER_TASK("bytes/task"),
    WAIT_P99("p99 wait, ns"),
    WAKE_UPS("wake-ups"),
    /** If this is a large part of an iteration, the warm-up was too short. */
    COMPILING("JIT ms/iteration");

    final String unit;

    Figure(String unit) {
        this.unit = unit;
    }

    boolean moreIsBetter() {
        return this == THROUGHPUT;
    }
}
