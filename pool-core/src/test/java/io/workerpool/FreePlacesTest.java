package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FreePlacesTest extends PoolFixture {

    @Test
    void followsRunningTasksAPauseAResizeAndAClose() {
        Pool pool = pool(3, 10);
        assertThat(pool.freePlaces()).isEqualTo(3);
        occupy(pool);
        pool.addTask(gate()::passUnlessInterrupted);
        assertThat(pool.freePlaces()).isZero();
        pool.resize(6, 10);
        eventually(() -> pool.stats().busyWorkers() == 4);
        assertThat(pool.freePlaces()).isEqualTo(2);
        pool.pause();
        assertThat(pool.freePlaces()).isZero();
        pool.shutdown();
        assertThat(pool.freePlaces()).isZero();
    }

    @Test
    void tasksBehindAKeyTakeRoomButNoPlace() {
        Pool pool = pool(4, 3);
        Gate gate = gate();
        pool.withKey("key").addTask(gate::passUnlessInterrupted);
        gate.awaitArrivals(1);
        for (int held = 1; held <= 3; held++) {
            pool.withKey("key").addTask(NOTHING);
            assertThat(pool.freePlaces()).isEqualTo(3);
        }
    }

    @Test
    void staysWithinTheRateLimit() throws Exception {
        Pool pool = pool(8, 10, builder -> builder.rateLimit(3, FOREVER));
        for (int left = 3; left > 0; left--) {
            assertThat(pool.freePlaces()).isEqualTo(left);
            pool.addTask(NOTHING);
            statsOnceIdle(pool);
        }
        assertThat(pool.freePlaces()).isZero();
    }
}
