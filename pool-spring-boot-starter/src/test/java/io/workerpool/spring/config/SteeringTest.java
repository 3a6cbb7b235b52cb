package io.workerpool.spring.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.workerpool.Pool;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SteeringTest {

    @Test
    void changesOfOneSizeEachNeverUndoEachOther() {
        Steering steering = new Steering();
        try (Pool pool = Pool.of(1, 1);
                Pool operator = Pool.of(1, 0)) {
            CompletableFuture<?> other = operator.submitTask(() -> {
                for (int size = 1; size <= 20_000; size++) {
                    steering.apply(pool, new Change(size, null, null), "by one");
                    assertThat(pool.capacity()).isEqualTo(size);
                }
            });
            for (int size = 1; !other.isDone(); size++) {
                steering.apply(pool, new Change(null, size, null), "by another");
                assertThat(pool.queueCapacity()).isEqualTo(size);
            }
            other.join();
        }
    }
}
