package io.workerpool.spring.durable;

import com.github.kagkarlsson.scheduler.task.Execution;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** Outcomes on their way to the table. They wait here while the database is away. */
final class Settlements {

    private final CallTable table;
    private final Consumer<Settlement> written;
    private final Queue<Settlement> unwritten = new ConcurrentLinkedQueue<>();

    Settlements(CallTable table, Consumer<Settlement> written) {
        this.table = table;
        this.written = written;
    }

    void add(Settlement settlement) {
        unwritten.add(settlement);
    }

    /** Writes all that is here, the successes in one commit. If it throws, the next call goes on from there. */
    synchronized void write() {
        List<Settlement> batch = List.copyOf(unwritten);
        List<Execution> succeeded = batch.stream()
                .filter(Settlement.Succeeded.class::isInstance)
                .map(settlement -> settlement.lease().row())
                .toList();
        if (!succeeded.isEmpty()) {
            table.deleteSucceeded(succeeded);
        }
        for (Settlement settlement : batch) {
            if (settlement instanceof Settlement.Failed failed) {
                table.recordFailure(failed.lease().row(), failed.next(), failed.error());
            } else if (settlement instanceof Settlement.NotStarted) {
                table.handBack(settlement.lease().row());
            }
            unwritten.remove();
            written.accept(settlement);
        }
    }
}
