package io.workerpool.property;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.RejectedExecutionException;

/** Many cheap tasks in a row, with one byte of bookkeeping each. They carry the queue across its segments. */
final class Burst implements Account {

    private final Ledger ledger;
    private final byte[] runs;
    private int accepted;

    Burst(Ledger ledger, int size) {
        this.ledger = ledger;
        this.runs = new byte[size];
    }

    /** Stops at the first refusal. */
    void handIn() {
        int next = 0;
        try {
            for (; next < runs.length; next++) {
                int index = next;
                ledger.pool.addTask(() -> run(index));
            }
        } catch (RejectedExecutionException refusal) {
            ledger.refused(refusal);
        }
        accepted = next;
    }

    /** Two runs at the very same moment can miss each other here, but not in the pool's counts. */
    private void run(int index) {
        ledger.checkRate();
        ledger.require(runs[index]++ == 0, "A task runs at most once");
    }

    @Override
    public void settle(Expected expected) {
        assertThat(accepted < runs.length && runs[accepted] != 0)
                .as("a refused task ran")
                .isFalse();
        expected.accepted.add(accepted);
        expected.succeeded.add(accepted - neverRan());
    }

    @Override
    public int neverRan() {
        int missing = 0;
        for (int index = 0; index < accepted; index++) {
            if (runs[index] == 0) {
                missing++;
            }
        }
        return missing;
    }
}
