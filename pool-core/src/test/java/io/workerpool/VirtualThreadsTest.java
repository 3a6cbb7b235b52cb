package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Test;

class VirtualThreadsTest extends PoolFixture {

    private static final boolean AVAILABLE = Runtime.version().feature() >= 21;
    private static final InheritableThreadLocal<String> USER = new InheritableThreadLocal<>();

    @Test
    void anOlderJavaSaysWhatIsNeeded() {
        assumeTrue(!AVAILABLE);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Pool.builder("old").threads(Threads.VIRTUAL))
                .withMessageContainingAll("Java 21", "old");
    }

    @Test
    void workersAreVirtualAndNamedAndInheritNothing() throws Exception {
        Pool pool = virtualPool(1, 0);
        USER.set("submitter");
        try {
            assertThat(resultOf(pool.submit(USER::get))).isNull();
        } finally {
            USER.remove();
        }
        Thread worker = resultOf(pool.submit(Thread::currentThread));
        assertThat(worker.getName()).isEqualTo(pool.name() + "-1");
        assertThat(Thread.class.getMethod("isVirtual").invoke(worker)).isEqualTo(true);
    }

    @Test
    void aHundredThousandTasksRunAtOnce() throws Exception {
        Pool pool = virtualPool(100_000, 0);
        Gate gate = occupy(pool);
        assertThat(pool.tryAddTask(NOTHING)).isFalse();
        gate.open();
        assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(100_000);
    }

    /** Waits that pinned their carriers would leave none for the rest, as there are at most 256. */
    @Test
    void waitsForRoomAndForTasksPinNoCarrier() throws Exception {
        Pool parents = virtualPool(600, 0);
        Pool children = virtualPool(1, 300);
        Gate gate = occupy(children);
        for (int parent = 0; parent < 600; parent++) {
            parents.addTask(() -> children.withKey("key")
                    .withRunTimeout(FOREVER)
                    .submitTask(NOTHING)
                    .get());
        }
        eventually(() -> children.stats().waitingSubmitters() == 300);
        gate.open();
        assertThat(statsOnceIdle(parents).succeeded()).isEqualTo(600);
    }

    @Test
    void aThreadFactoryCannotBeCombinedWithThem() {
        assumeTrue(AVAILABLE);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Pool.builder("both")
                        .threads(Threads.VIRTUAL)
                        .threadFactory(Thread::new)
                        .build())
                .withMessageContaining("threadFactory");
    }

    private Pool virtualPool(int capacity, int queueCapacity) {
        assumeTrue(AVAILABLE);
        return pool(capacity, queueCapacity, builder -> builder.threads(Threads.VIRTUAL));
    }
}
