package io.workerpool.property;

import io.workerpool.Pool;
import io.workerpool.PoolBuilder;
import java.time.Duration;

/** The settings of a pool under test. */
record Shape(int capacity, int queueCapacity, int minWorkers, Duration idleTimeout, boolean refusesAtOnce) {

    int bound() {
        return capacity + queueCapacity;
    }

    Pool build() {
        PoolBuilder builder = Pool.builder("mix")
                .capacity(capacity)
                .queueCapacity(queueCapacity)
                .minWorkers(minWorkers)
                .idleTimeout(idleTimeout)
                .onFailure(Ticket::reported);
        return (refusesAtOnce ? builder.submitTimeout(Duration.ZERO) : builder).build();
    }
}
