package io.workerpool.benchmark;

import org.openjdk.jmh.infra.Blackhole;

/** Threads that compute until closed. They run outside the fork, so that their CPU time is not the contender's. */
final class BusyHost implements AutoCloseable {

    private volatile boolean closed;

    BusyHost(int threads) {
        for (int i = 0; i < threads; i++) {
            new Thread(this::compute, "busy-host").start();
        }
    }

    @Override
    public void close() {
        closed = true;
    }

    private void compute() {
        while (!closed) {
            Blackhole.consumeCPU(10_000);
        }
    }
}
