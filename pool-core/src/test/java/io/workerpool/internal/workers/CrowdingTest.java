package io.workerpool.internal.workers;

import static org.assertj.core.api.Assertions.assertThat;

import io.workerpool.internal.support.Ending;
import io.workerpool.internal.support.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CrowdingTest {

    private static final int TINY = 50;

    private final Tally tally = new Tally();
    private long now;
    private final Crowding crowding = new Crowding(tally, () -> now);

    @Test
    void allButOneOfTheWorkersWithTinyTasksStepAside() {
        assertThat(stillWorking(workers(6), TINY, 10_000)).hasSize(1);
    }

    @Test
    void workersWithTasksOfAMicrosecondAllStay() {
        assertThat(stillWorking(workers(6), 1_000, 10_000)).hasSize(6);
    }

    @Test
    void workersThatKeepEmptyingTheQueueAllStay() {
        List<Crowding.Sample> working = workers(2);
        for (int burst = 0; burst < 100; burst++) {
            working = stillWorking(working, TINY, 100);
            working.forEach(Crowding.Sample::foundNoTask);
        }

        assertThat(working).hasSize(2);
    }

    @Test
    void workersThatSteppedAsideInVainWaitLongerToDoSoAgain() {
        List<Crowding.Sample> working = workers(2);
        for (int nap = 0; nap < 4; nap++) {
            crowding.cameBack(false);
        }
        assertThat(stillWorking(working, TINY, 1_000)).hasSize(2);

        crowding.cameBack(true);
        assertThat(stillWorking(working, TINY, 1_000)).hasSize(1);
    }

    private List<Crowding.Sample> workers(int count) {
        return Stream.generate(crowding::newSample).limit(count).toList();
    }

    /** Has the workers run that many tasks each, side by side, unless they step aside. */
    private List<Crowding.Sample> stillWorking(List<Crowding.Sample> workers, long taskNanos, int tasks) {
        List<Crowding.Sample> working = new ArrayList<>(workers);
        for (int task = 0; task < tasks; task++) {
            working.removeIf(worker -> worker.shouldStepAside(1));
            working.forEach(worker -> tally.record(0, Ending.SUCCEEDED));
            now += taskNanos;
        }
        return working;
    }
}
