package io.workerpool.property;

import static org.assertj.core.api.Assertions.assertThat;

import io.workerpool.Pool;
import java.time.Duration;
import java.util.List;

/** The ways to close a pool while its clients are still at work. */
enum Stop {
    SHUTDOWN,
    CLOSE,
    CLOSE_WITH_AMPLE_GRACE,
    CLOSE_WITHOUT_GRACE,
    SHUTDOWN_NOW;

    /** Tells whether it may cancel and interrupt tasks. */
    boolean cutsOff() {
        return this == CLOSE_WITHOUT_GRACE || this == SHUTDOWN_NOW;
    }

    /** Returns the tasks that the pool handed back. */
    List<Runnable> apply(Pool pool) {
        switch (this) {
            case SHUTDOWN -> pool.shutdown();
            case CLOSE -> {
                pool.close();
                assertThat(pool.isTerminated()).as("terminated after close()").isTrue();
            }
            case CLOSE_WITH_AMPLE_GRACE ->
                assertThat(pool.close(Round.PATIENCE))
                        .as("finished within the grace")
                        .isTrue();
            case CLOSE_WITHOUT_GRACE -> pool.close(Duration.ZERO);
            case SHUTDOWN_NOW -> {
                return pool.shutdownNow();
            }
        }
        return List.of();
    }
}
