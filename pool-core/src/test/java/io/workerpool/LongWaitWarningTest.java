package io.workerpool;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.TimeoutException;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;

class LongWaitWarningTest extends PoolFixture {

    @Test
    void submittersThatWaitTenSecondsShareOneWarningThatShowsTheWorkers() throws Exception {
        Pool pool = pool(1, 2);
        Gate gate = fill(pool);
        long start = System.nanoTime();
        Caller<Void> crowd = Caller.startTask(() -> together(3, () -> pool.addTask(NOTHING)));

        eventually(() -> !Logs.about(pool).isEmpty());

        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(SECONDS.toNanos(10));
        assertThatThrownBy(() -> crowd.get(1, SECONDS)).isInstanceOf(TimeoutException.class);
        gate.open();
        resultOf(crowd);
        assertThat(Logs.onlyMessageAbout(pool))
                .contains(
                        "has waited 10s",
                        "(1 of 1 running, 2 of 2 queued, 3 waiting)",
                        pool.name() + "-1 is WAITING",
                        "Gate.pass");
        assertThat(Logs.about(pool).get(0).getLevel()).isEqualTo(Level.WARNING);
    }
}
