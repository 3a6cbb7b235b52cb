package io.workerpool.property;

import io.workerpool.Pool;
import io.workerpool.PoolBuilder;
import io.workerpool.Threads;
import java.time.Duration;

/** The settings of a pool under test. */
record Shape(
        int capacity,
        int queueCapacity,
        int minWorkers,
        Duration idleTimeout,
        boolean refusesAtOnce,
        boolean rateLimited,
        boolean virtualIfPossible) {

    static final int STARTS_PER_PERIOD = 5;
    static final Duration PERIOD = Duration.ofMillis(1);

    Shape {
        // Filling a deep queue at this rate would take too long.
        rateLimited = rateLimited && queueCapacity <= 16;
    }

    static Shape plain(int capacity, int queueCapacity, int minWorkers, Duration idleTimeout) {
        return new Shape(capacity, queueCapacity, minWorkers, idleTimeout, false, false, false);
    }

    int bound() {
        return capacity + queueCapacity;
    }

    Rig build() {
        Reports reports = new Reports();
        PoolBuilder builder = Pool.builder("mix")
                .capacity(capacity)
                .queueCapacity(queueCapacity)
                .minWorkers(minWorkers)
                .idleTimeout(idleTimeout)
                .threads(virtualIfPossible && Runtime.version().feature() >= 21 ? Threads.VIRTUAL : Threads.PLATFORM)
                .onFailure(reports);
        builder = refusesAtOnce ? builder.submitTimeout(Duration.ZERO) : builder;
        builder = rateLimited ? builder.rateLimit(STARTS_PER_PERIOD, PERIOD) : builder;
        return new Rig(builder.build(), this, reports);
    }
}
