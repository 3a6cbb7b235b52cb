package io.workerpool;

import java.util.concurrent.atomic.AtomicInteger;

/** Measures how many tasks run at once. */
final class Overlap {

    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger most = new AtomicInteger();

    Task around(Task task) {
        return () -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            try {
                task.run();
            } finally {
                running.decrementAndGet();
            }
        };
    }

    int most() {
        return most.get();
    }
}
