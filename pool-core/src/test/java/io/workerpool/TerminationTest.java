package io.workerpool;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class TerminationTest extends PoolFixture {

    private final List<String> events = new CopyOnWriteArrayList<>();

    @Test
    void actionsRunOnceAndInOrderAfterTheLastTask() throws Exception {
        Pool pool = pool(2, 0);
        Gate gate = occupy(pool);
        pool.onTermination(() -> events.add("first"));
        pool.onTermination(() -> events.add("second"));

        pool.shutdown();
        assertThat(events).isEmpty();
        gate.open();

        assertEndsCleanly(pool);
        pool.shutdownNow();
        assertThat(events).containsExactly("first", "second");
    }

    @Test
    void anActionOnATerminatedPoolRunsAtOnce() {
        Pool pool = pool(1, 0);
        pool.close();

        pool.onTermination(() -> events.add("late"));

        assertThat(events).containsExactly("late");
    }

    @Test
    void anActionThatThrowsIsLoggedAndStopsNoOther() {
        Pool pool = pool(1, 0);
        Error failure = new AssertionError("broken");
        pool.onTermination(() -> {
            throw failure;
        });
        pool.onTermination(() -> events.add("next"));

        pool.close();

        assertThat(events).containsExactly("next");
        assertThat(Logs.about(pool))
                .singleElement()
                .satisfies(entry -> assertThat(entry.getThrown()).isSameAs(failure));
    }

    @Test
    void aWaitEndsAfterEveryActionThoughTwoThreadsCloseThePool() throws Exception {
        Pool pool = pool(1, 0);
        List<Gate> gates = List.of(gate(), gate());
        gates.forEach(gate -> pool.onTermination(gate::passIgnoringInterrupts));
        Caller<Void> first = Caller.startTask(pool::shutdown);
        eventually(() -> gates.get(0).arrivals() + gates.get(1).arrivals() == 1);
        int reached = gates.get(1).arrivals();
        Caller<Void> second = Caller.startTask(pool::shutdown);
        eventually(() -> second.isDone() || gates.get(1 - reached).arrivals() == 1);

        gates.get(reached).open();

        assertThat(pool.awaitTermination(BRIEFLY.toNanos(), NANOSECONDS)).isFalse();
        gates.get(1 - reached).open();
        resultOf(first);
        resultOf(second);
        assertThat(pool.isTerminated()).isTrue();
    }

    @Test
    void poolsThatCloseEachOtherOnTerminationBothClose() {
        Pool first = pool(1, 1);
        Pool second = pool(1, 1);
        first.onTermination(second::close);
        second.onTermination(first::close);

        first.close();

        assertThat(second.isTerminated()).isTrue();
    }
}
