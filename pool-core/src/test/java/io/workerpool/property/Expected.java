package io.workerpool.property;

import static org.assertj.core.api.Assertions.assertThat;

import io.workerpool.PoolStats;
import java.util.List;

/** What a round must have added to the pool's counts. */
final class Expected {

    final Count accepted = new Count();
    final Count succeeded = new Count();
    final Count failed = new Count();
    final Count timedOut = new Count();
    final Count retried = new Count();
    final Count rejected = new Count();

    /** The count of cancelled tasks follows from the others. */
    void check(PoolStats before, PoolStats after) {
        accepted.check("accepted", after.accepted() - before.accepted());
        succeeded.check("succeeded", after.succeeded() - before.succeeded());
        failed.check("failed", after.failed() - before.failed());
        timedOut.check("timed out", after.timedOut() - before.timedOut());
        retried.check("retried", after.retried() - before.retried());
        rejected.check("rejected", after.rejected() - before.rejected());
        assertThat(after.succeeded() + after.failed() + after.timedOut() + after.cancelled())
                .as("ended tasks in %s", after)
                .isEqualTo(after.accepted());
        assertThat(List.of(after.busyWorkers(), after.queueDepth(), after.waitingSubmitters()))
                .as("gauges in %s", after)
                .containsOnly(0);
    }

    /** A range, because some ways in do not show their futures. */
    static final class Count {

        private long least;
        private long most;

        void add(long tasks) {
            least += tasks;
            most += tasks;
        }

        void addPerhapsOne() {
            most++;
        }

        void addOne(boolean certainly) {
            least += certainly ? 1 : 0;
            most++;
        }

        private void check(String name, long actual) {
            assertThat(actual).as(name).isBetween(least, most);
        }
    }
}
