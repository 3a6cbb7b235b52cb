package io.workerpool.spring.transaction;

import io.workerpool.Pool;
import io.workerpool.spi.PoolHooks;
import io.workerpool.spi.Reservation;
import io.workerpool.spi.WaitPolicy;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * How threads with a transaction wait for room in one pool. One that starves the workers of connections stops waiting.
 * It is refused if its transaction can still roll back. In a listener of a committed one, Spring would only log the refusal, so the task is accepted beyond the bound instead, and {@link Overflows} holds back the transactions that follow.
 */
final class TransactionalWaits {

    private static final String STARVING = "The pool's tasks are waiting for database connections that submitters hold"
            + " while they wait for room. Call it outside the transaction, make the method durable, or add connections";

    final Pool pool;
    final PoolHooks hooks;

    private final StarvationDetector detector;

    TransactionalWaits(Pool pool, PoolHooks hooks, StarvationDetector detector) {
        this.pool = pool;
        this.hooks = hooks;
        this.detector = detector;
    }

    void install() {
        hooks.setWaitPolicies(this::policyForCaller);
    }

    /**
     * Waits for room, or throws the pool's refusal. If the tasks may be waiting for this transaction's locks, and no
     * timeout would end that, the wait is put off until the reservation is first used, after the commit.
     */
    Reservation reserveBeforeCommit() {
        BeforeCommit wait = new BeforeCommit();
        Reservation reservation = hooks.reserve(wait);
        return wait.putOff ? new PutOff(reservation) : reservation;
    }

    private WaitPolicy policyForCaller() {
        return TransactionStack.all().isEmpty() && !HeldConnections.any() ? WaitPolicy.NONE : new Wait();
    }

    private class Wait implements WaitPolicy {

        private final boolean holdsConnection = HeldConnections.any();
        private boolean hasWaited;
        private boolean starving;

        @Override
        public @Nullable String reasonToStop() {
            hasWaited = true;
            starving = starving || (holdsConnection && detector.mustStopWaiting());
            return starving ? STARVING : null;
        }

        @Override
        public boolean acceptBeyondBound() {
            Transaction committed = TransactionStack.outermostCommitted();
            if (committed != null && committed.watcher != null) {
                committed.watcher.overflows.add(committed, TransactionalWaits.this);
            }
            return committed != null;
        }

        @Override
        public final void close() {
            if (holdsConnection && hasWaited) {
                detector.stoppedWaiting();
            }
        }
    }

    private final class BeforeCommit extends Wait {

        private boolean putOff;

        @Override
        public @Nullable String reasonToStop() {
            String reason = putOff ? null : super.reasonToStop();
            putOff = putOff || (reason == null && !hooks.hasSubmitTimeout() && detector.suspectsLocks());
            return putOff ? "The pool's tasks may be waiting for this transaction" : reason;
        }

        @Override
        public boolean acceptBeyondBound() {
            return putOff || super.acceptBeyondBound();
        }
    }

    private final class PutOff implements Reservation {

        private final Reservation reservation;
        private boolean waited;

        PutOff(Reservation reservation) {
            this.reservation = reservation;
        }

        @Override
        public void use(Runnable submissions) {
            if (!waited) {
                waited = true;
                try {
                    hooks.reserve(new Wait()).close();
                } catch (RejectedExecutionException closing) {
                    // The first reservation still lets the committed calls in.
                }
            }
            reservation.use(submissions);
        }

        @Override
        public void close() {
            reservation.close();
        }
    }
}
