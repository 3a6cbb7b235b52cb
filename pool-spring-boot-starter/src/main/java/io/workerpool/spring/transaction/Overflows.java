package io.workerpool.spring.transaction;

import static java.util.stream.Collectors.toSet;

import io.workerpool.Pool;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps a pool bounded when listeners of committed transactions have gone beyond its bound. Nothing shows before a
 * commit that a listener will submit, so the next transactions with the same name and kinds of callbacks are expected
 * to. For as long as that pool is full they wait for room before they commit, where they can still be refused.
 */
final class Overflows {

    private record Overflow(String name, Set<Class<?>> callbacks, TransactionalWaits waits) {

        static Overflow of(Transaction transaction, TransactionalWaits waits) {
            return new Overflow(
                    transaction.status == null ? "" : transaction.status.getTransactionName(),
                    transaction.callbacks.stream().map(Object::getClass).collect(toSet()),
                    waits);
        }
    }

    private final Set<Overflow> overflows = ConcurrentHashMap.newKeySet();

    void add(Transaction committed, TransactionalWaits waits) {
        overflows.add(Overflow.of(committed, waits));
    }

    /** A listener's own transaction is not held back, and nor is a task that is draining the pool. */
    void awaitRoomFor(Transaction committing) {
        overflows.removeIf(overflow -> !overflow.waits.hooks.isFull());
        for (Overflow overflow : overflows) {
            if (overflow.equals(Overflow.of(committing, overflow.waits))
                    && TransactionStack.outermostCommitted() == null
                    && !isTaskOf(overflow.waits.pool)) {
                overflow.waits.reserveBeforeCommit().close();
            }
        }
    }

    private static boolean isTaskOf(Pool pool) {
        return pool.runningTasks().stream().anyMatch(task -> task.thread().equals(Thread.currentThread()));
    }
}
