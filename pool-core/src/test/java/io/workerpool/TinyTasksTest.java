package io.workerpool;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Test;

/** Long queues of tasks so short that workers step aside. */
class TinyTasksTest extends PoolFixture {

    private static final int CAPACITY = 6;
    private static final int STRETCH = 100_000;
    private static final int STRETCHES = 30;

    @Test
    void everyWorkerComesBackForTasksThatWaitForEachOther() throws Exception {
        Pool pool = pool(CAPACITY, Integer.MAX_VALUE);
        CyclicBarrier meeting = new CyclicBarrier(CAPACITY);
        pool.pause();
        for (int stretch = 0; stretch < STRETCHES; stretch++) {
            addTinyTasks(pool, STRETCH);
            for (int worker = 0; worker < CAPACITY; worker++) {
                pool.addTask(() -> meeting.await(PATIENCE.toNanos(), NANOSECONDS));
            }
        }
        pool.resume();

        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo((long) STRETCHES * (STRETCH + CAPACITY));
    }

    @Test
    void shutdownRunsThemAll() throws Exception {
        Pool pool = pool(CAPACITY, Integer.MAX_VALUE);
        pool.pause();
        addTinyTasks(pool, STRETCHES * STRETCH);
        pool.shutdown();

        assertEndsCleanly(pool);
        assertThat(pool.stats().succeeded()).isEqualTo((long) STRETCHES * STRETCH);
    }

    private static void addTinyTasks(Pool pool, int count) {
        for (int task = 0; task < count; task++) {
            pool.addTask(NOTHING);
        }
    }
}
