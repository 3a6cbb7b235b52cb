package io.workerpool.spring.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.getSynchronizations;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;

import io.workerpool.spi.Reservation;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps a pool bounded when listeners of ended transactions have gone beyond its bound. Nothing shows before a commit
 * that a listener will submit, so the next transactions of the same name are expected to. For as long as that pool is
 * full they wait for room before they commit, where they can still be refused.
 */
final class Overflows {

    private record Overflow(String transactionName, TransactionalWaits waits) {}

    private final Set<Overflow> overflows = ConcurrentHashMap.newKeySet();

    void add(Transaction ended, TransactionalWaits waits) {
        overflows.add(new Overflow(nameOf(ended), waits));
    }

    void awaitRoomFor(Transaction committing) {
        overflows.removeIf(overflow -> !overflow.waits.hooks.isFull());
        for (Overflow overflow : overflows) {
            if (overflow.transactionName.equals(nameOf(committing)) && hasListeners() && !isInListener()) {
                Reservation room = overflow.waits.reserveBeforeCommit();
                if (room != null) {
                    room.close();
                }
            }
        }
    }

    /** One synchronization is the starter's own. */
    private static boolean hasListeners() {
        return isSynchronizationActive() && getSynchronizations().size() > 1;
    }

    private static boolean isInListener() {
        return TransactionStack.innermost(transaction -> transaction.outcome() != null) != null;
    }

    private static String nameOf(Transaction transaction) {
        return transaction.status == null ? "" : transaction.status.getTransactionName();
    }
}
