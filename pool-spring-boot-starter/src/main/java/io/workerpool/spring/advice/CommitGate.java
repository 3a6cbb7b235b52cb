package io.workerpool.spring.advice;

import static java.util.Objects.requireNonNull;

import io.workerpool.Pool;
import io.workerpool.spring.contract.CallerContext;
import io.workerpool.spring.contract.Transactions;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds a submission back until the caller's transaction has committed. */
final class CommitGate {

    private final @Nullable Transactions transactions;
    private final Pool pool;
    private final CallerContext context;

    CommitGate(@Nullable Transactions transactions, Pool pool, CallerContext context) {
        this.pool = pool;
        this.transactions = transactions;
        this.context = context;
    }

    /** Throws if the caller may be in a transaction that cannot be followed. */
    boolean isOpen() {
        return transactions == null || !transactions.isOpen();
    }

    /** Submits now or at the commit, with the context of now. A failure to submit goes to {@code onFailure}. */
    void pass(Runnable submission, Runnable onRollback, Consumer<Throwable> onFailure) {
        if (isOpen()) {
            submit(submission, onFailure);
            return;
        }
        Executor asCaller = context.keepForSubmissions();
        requireNonNull(transactions).whenEnded(pool, outcome -> {
            switch (outcome) {
                case COMMITTED -> submit(() -> asCaller.execute(submission), onFailure);
                case ROLLED_BACK -> onRollback.run();
                case UNKNOWN ->
                    onFailure.accept(new IllegalStateException(
                            "The call was not run, because it is unknown whether its transaction committed"));
            }
        });
    }

    private static void submit(Runnable submission, Consumer<Throwable> onFailure) {
        try {
            submission.run();
        } catch (Throwable refusal) {
            onFailure.accept(refusal);
        }
    }
}
