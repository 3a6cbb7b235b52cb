package io.workerpool.benchmark;

import org.openjdk.jmh.infra.Blackhole;

/**
 * Computing for a given time. It is a fixed number of steps, the same in every fork: a task that watched the clock
 * would count the time that it spent off its core as work.
 */
record Work(double stepsPerMicrosecond) {

    private static final int CALIBRATION_STEPS = 20_000;

    /** Takes the fastest of many short rounds, which is one that was compiled and not interrupted. */
    static Work calibrate() {
        long fastest = Long.MAX_VALUE;
        for (int round = 0; round < 5_000; round++) {
            long start = System.nanoTime();
            Blackhole.consumeCPU(CALIBRATION_STEPS);
            fastest = Math.min(fastest, System.nanoTime() - start);
        }
        return new Work(CALIBRATION_STEPS * 1000.0 / fastest);
    }

    Runnable task(int microseconds) {
        long steps = Math.round(microseconds * stepsPerMicrosecond);
        return () -> {
            Blackhole.consumeCPU(steps);
            Tally.countTask();
        };
    }
}
