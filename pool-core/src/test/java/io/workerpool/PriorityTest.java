package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PriorityTest extends PoolFixture {

    @Test
    void higherGoesFirstAndEachLevelKeepsItsOrder() throws Exception {
        Pool pool = pool(1, 10);
        Queue<String> order = new ConcurrentLinkedQueue<>();
        Gate gate = occupy(pool);
        for (Priority priority : List.of(Priority.LOW, Priority.NORMAL, Priority.HIGH)) {
            pool.withPriority(priority).addTask(() -> order.add(priority + "1"));
            assertThat(pool.withPriority(priority).submit(() -> order.add(priority + "2")))
                    .isNotDone();
        }
        gate.open();
        statsOnceIdle(pool);
        assertThat(order).containsExactly("HIGH1", "HIGH2", "NORMAL1", "NORMAL2", "LOW1", "LOW2");
    }

    @Test
    void everyBackedUpLevelGetsOneStartInTwenty() throws Exception {
        Pool pool = pool(1, 1200);
        Queue<Priority> order = new ConcurrentLinkedQueue<>();
        Gate gate = occupy(pool);
        for (int task = 0; task < 400; task++) {
            for (Priority priority : Priority.values()) {
                pool.withPriority(priority).addTask(() -> order.add(priority));
            }
        }
        gate.open();
        statsOnceIdle(pool);
        List<Priority> starts = List.copyOf(order);
        for (int from = 0; from < 400; from++) {
            assertThat(starts.subList(from, from + 20)).contains(Priority.values());
        }
        assertThat(Collections.frequency(starts.subList(0, 400), Priority.HIGH)).isGreaterThan(340);
    }

    @Test
    void aKeysOrderBeatsPriority() throws Exception {
        Pool pool = pool(1, 10);
        Queue<String> order = new ConcurrentLinkedQueue<>();
        Gate gate = occupy(pool);
        pool.withKey("key").withPriority(Priority.LOW).addTask(() -> order.add("low"));
        pool.withPriority(Priority.HIGH).withKey("key").addTask(() -> order.add("high"));
        pool.addTask(() -> order.add("plain"));
        gate.open();
        statsOnceIdle(pool);
        assertThat(order).containsExactly("plain", "low", "high");
    }

    @ParameterizedTest
    @EnumSource
    void aTaskOfAnyLevelIsCancelledOrHandedBack(Priority priority) {
        Pool pool = pool(1, 2);
        occupy(pool);
        Runnable kept = () -> {};
        pool.withPriority(priority).execute(kept);
        pool.withPriority(priority).submitTask(NOTHING).cancel(false);
        assertThat(pool.queueDepth()).isEqualTo(1);
        assertThat(pool.shutdownNow()).containsExactly(kept);
    }

    @Test
    void aNullPriorityIsRefused() {
        assertThatNullPointerException()
                .isThrownBy(() -> pool(1, 1).withPriority(null))
                .withMessage("priority");
    }
}
