package io.workerpool.spring.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.getResource;

import io.workerpool.spring.contract.Transactions.Outcome;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.support.TransactionSynchronization;

/** One physical transaction of a thread, and the work that depends on its outcome. Adding to it takes constant time. */
public final class Transaction {

    /** Work that depends on the outcome. */
    public interface Participant {

        /** Called after Spring's own {@code beforeCommit} callbacks. What it throws rolls the transaction back. */
        default void beforeCommit() {}

        /** Called once. What it throws reaches whoever commits or rolls back. */
        void ended(Outcome outcome);
    }

    enum Phase {
        BEGINNING,
        OPEN,
        /** In its manager's commit or rollback. Hibernate calls listeners there, on both sides of the real thing. */
        ENDING,
        /** Over, while its callbacks and listeners run. It still holds its connection. */
        ENDED
    }

    /** Both are null if its manager is no bean, so that it was not seen to begin. */
    final @Nullable TransactionWatcher watcher;

    final @Nullable TransactionExecution status;

    /** Whether it began inside a transaction that is not on the stack. */
    final boolean insideUnknown;

    /** What it has bound to the thread, by key. While it begins, what was bound before. */
    Map<Object, Object> resources;

    Phase phase = Phase.BEGINNING;

    /** Null if its manager has no synchronization. */
    @Nullable
    Synchronization synchronization;

    /** The synchronizations that it had at its commit. */
    List<TransactionSynchronization> callbacks = List.of();

    private final List<Participant> participants = new ArrayList<>();
    private final Map<Object, Participant> shared = new LinkedHashMap<>();

    /** How many participants each savepoint has before it. */
    private @Nullable IdentityHashMap<Object, Integer> savepoints;

    private @Nullable Outcome outcome;
    private @Nullable Boolean aborted;
    private @Nullable RuntimeException failure;

    Transaction(
            @Nullable TransactionWatcher watcher,
            @Nullable TransactionExecution status,
            Map<Object, Object> resources,
            boolean insideUnknown) {
        this.watcher = watcher;
        this.status = status;
        this.resources = resources;
        this.insideUnknown = insideUnknown;
    }

    /** Adds work that going back to an earlier savepoint rolls back too. */
    public void add(Participant participant) {
        participants.add(participant);
    }

    /** Adds work to do just before the commit. A rollback drops it, also one to an earlier savepoint. */
    public void addBeforeCommit(Runnable work) {
        add(new Participant() {
            @Override
            public void beforeCommit() {
                work.run();
            }

            @Override
            public void ended(Outcome outcome) {}
        });
    }

    /** Returns the one participant with that key. It ends after the others, and savepoints do not concern it. */
    public <T extends Participant> T shared(Object key, Class<T> type, Supplier<T> first) {
        return type.cast(shared.computeIfAbsent(key, absent -> first.get()));
    }

    public boolean isWatched() {
        return watcher != null;
    }

    public boolean isReadOnly() {
        return status != null && status.isReadOnly();
    }

    /** Returns whether the real commit or rollback is under way, and may be over already. */
    public boolean isEnding() {
        return phase == Phase.ENDING;
    }

    /** Returns null until it has ended. */
    public @Nullable Outcome outcome() {
        return outcome;
    }

    /** Returns what it bound under that key, also while it is suspended. */
    public @Nullable Object resource(Object key) {
        return phase == Phase.BEGINNING ? null : resources.get(key);
    }

    Collection<Object> holders() {
        return phase == Phase.BEGINNING ? List.of() : resources.values();
    }

    boolean isBound() {
        for (Map.Entry<Object, Object> resource : resources.entrySet()) {
            if (getResource(resource.getKey()) == resource.getValue()) {
                return true;
            }
        }
        return false;
    }

    /** Asks the database, once, whether it will turn the commit into a rollback. If so, that is the outcome. */
    boolean isAborted() {
        if (aborted == null) {
            aborted = HeldConnections.anyIsAborted(holders());
        }
        return aborted;
    }

    void setSavepoint(Object savepoint) {
        if (savepoints == null) {
            savepoints = new IdentityHashMap<>();
        }
        savepoints.put(savepoint, participants.size());
    }

    /** A savepoint that is not known was set before this transaction was first seen. */
    void rollBackTo(Object savepoint) {
        int kept = savepoints == null ? 0 : savepoints.getOrDefault(savepoint, 0);
        List<Participant> later = participants.subList(Math.min(kept, participants.size()), participants.size());
        List<Participant> undone = List.copyOf(later);
        later.clear();
        tell(undone, Outcome.ROLLED_BACK);
    }

    void beforeCommit() {
        try {
            // By index, since a participant may add others.
            for (int index = 0; index < participants.size(); index++) {
                participants.get(index).beforeCommit();
            }
        } catch (TransactionException failed) {
            // Spring takes this type for a failure of the commit itself, and would not roll back.
            throw new IllegalStateException("The transaction is rolled back: " + failed.getMessage(), failed);
        }
    }

    /** Only the first call counts. */
    void end(Outcome reported) {
        if (outcome == null) {
            outcome = reported == Outcome.COMMITTED && Boolean.TRUE.equals(aborted) ? Outcome.ROLLED_BACK : reported;
            phase = Phase.ENDED;
            tell(participants, outcome);
            tell(shared.values(), outcome);
            participants.clear();
            shared.clear();
        }
    }

    /** Kept until last, since Spring would skip the application's callbacks for it, or only log it. */
    void throwParticipantsFailure() {
        if (failure != null) {
            throw failure;
        }
    }

    private void tell(Collection<Participant> some, Outcome ending) {
        for (Participant participant : some) {
            try {
                participant.ended(ending);
            } catch (RuntimeException thrown) {
                failure = failure == null ? thrown : failure;
            }
        }
    }
}
