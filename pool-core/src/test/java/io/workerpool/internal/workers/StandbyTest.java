package io.workerpool.internal.workers;

import static org.assertj.core.api.Assertions.assertThat;

import io.workerpool.internal.support.Ending;
import io.workerpool.internal.support.Tally;
import org.junit.jupiter.api.Test;

class StandbyTest {

    @Test
    void withdrawnTasksDoNotKeepAWorkerNapping() {
        Tally tally = new Tally();
        int[] naps = {0};
        Standby standby = new Standby(
                () -> {
                    // One task waits throughout, while callers add and withdraw others.
                    long accepted = tally.total() + 1;
                    if (++naps[0] < 10) {
                        for (int task = 0; task < 100_000; task++) {
                            tally.record(0, Ending.CANCELLED_WAITING);
                        }
                    }
                    return accepted;
                },
                tally);
        standby.isWorthwhile();

        standby.napWhileOthersKeepUp();

        assertThat(naps[0]).isOne();
    }
}
