package io.workerpool.internal;

import io.workerpool.Pool;
import io.workerpool.internal.support.Timer;
import java.time.Duration;

/** The one timer of all pools. */
final class SharedTimer {

    static final Timer TIMER = new Timer(action -> Actions.POOL.execute(action));

    private SharedTimer() {}

    /** Built on first use. It grows only while actions wait, so it takes that many blocked callbacks to delay one. */
    private static final class Actions {

        static final Pool POOL = Pool.builder("pool-timer-actions")
                .capacity(256)
                .queueCapacity(Integer.MAX_VALUE)
                .idleTimeout(Duration.ofSeconds(1))
                .build();
    }
}
