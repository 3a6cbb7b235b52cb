package io.workerpool.property;

import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A pool's failure handler. A timeout does not say whose it is, so those are only counted, until an audit takes them. */
final class Reports implements Consumer<Throwable> {

    final AtomicInteger queueTimeouts = new AtomicInteger();
    final AtomicInteger runTimeouts = new AtomicInteger();

    static boolean isQueueTimeout(Object outcome) {
        return outcome instanceof TimeoutException timeout
                && timeout.getMessage().contains("queue timeout");
    }

    static boolean isRunTimeout(Object outcome) {
        return outcome instanceof TimeoutException timeout
                && timeout.getMessage().contains("run timeout");
    }

    @Override
    public void accept(Throwable failure) {
        if (isQueueTimeout(failure)) {
            queueTimeouts.incrementAndGet();
        } else if (isRunTimeout(failure)) {
            runTimeouts.incrementAndGet();
        } else {
            Ticket.reported(failure);
        }
    }
}
