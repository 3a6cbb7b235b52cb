package io.workerpool.spring.transaction;

import io.workerpool.Pool;
import io.workerpool.spi.PoolHooks;
import io.workerpool.spi.Reservation;
import io.workerpool.spi.WaitPolicy;
import org.jspecify.annotations.Nullable;

/**
 * How threads with a transaction wait for room in one pool. One that starves the workers of connections stops waiting.
 * It is refused if its transaction can still roll back. If that has ended, Spring would only log the refusal, so its
 * task is accepted beyond the bound instead, and {@link Overflows} holds back the transactions that follow.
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
     * Waits for room, or throws the pool's refusal. Returns null if the tasks may be waiting for this transaction's
     * locks, and no timeout would end that. It should then commit first, and wait afterwards.
     */
    @Nullable
    Reservation reserveBeforeCommit() {
        BeforeCommit wait = new BeforeCommit();
        Reservation reservation = hooks.reserve(wait);
        if (wait.commitsFirst) {
            reservation.close();
            return null;
        }
        return reservation;
    }

    private WaitPolicy policyForCaller() {
        Transaction innermost = TransactionStack.innermost(any -> true);
        if (innermost != null && innermost.outcome() != null) {
            return new AfterEnd(innermost);
        }
        return HeldConnections.any() ? new Wait() : WaitPolicy.NONE;
    }

    private class Wait implements WaitPolicy {

        private @Nullable Boolean holdsConnection;
        private boolean starving;

        @Override
        public @Nullable String reasonToStop() {
            if (holdsConnection == null) {
                holdsConnection = HeldConnections.any();
            }
            starving = starving || (holdsConnection && detector.mustStopWaiting());
            return starving ? STARVING : null;
        }

        @Override
        public final void close() {
            if (Boolean.TRUE.equals(holdsConnection)) {
                detector.stoppedWaiting();
            }
        }
    }

    private final class BeforeCommit extends Wait {

        private boolean commitsFirst;

        @Override
        public @Nullable String reasonToStop() {
            String reason = commitsFirst ? null : super.reasonToStop();
            commitsFirst = commitsFirst || (reason == null && !hooks.hasSubmitTimeout() && detector.suspectsLocks());
            return commitsFirst ? "The pool's tasks may be waiting for this transaction" : reason;
        }

        @Override
        public boolean acceptBeyondBound() {
            return commitsFirst;
        }
    }

    private final class AfterEnd extends Wait {

        private final Transaction ended;

        AfterEnd(Transaction ended) {
            this.ended = ended;
        }

        @Override
        public boolean acceptBeyondBound() {
            if (ended.watcher != null) {
                ended.watcher.overflows.add(ended, TransactionalWaits.this);
            }
            return true;
        }
    }
}
