package io.workerpool.spring.advice;

import static java.util.Objects.requireNonNull;

import io.workerpool.spring.contract.CallerContext;
import io.workerpool.spring.contract.Transactions;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds a submission back until the caller's transaction has committed. */
final class CommitGate {

    private final @Nullable Transactions transactions;
    private final CallerContext context;

    CommitGate(@Nullable Transactions transactions, CallerContext context) {
        this.transactions = transactions;
        this.context = context;
    }

    boolean isOpen() {
        return transactions == null || !transactions.isActive();
    }

    /** Submits now or at the commit, with the context of now. A refusal goes to {@code onFailure} either way. */
    void pass(Runnable submission, Runnable onRollback, Consumer<Throwable> onFailure) {
        if (isOpen()) {
            submit(submission, onFailure);
            return;
        }
        Executor asCaller = context.keepForSubmissions();
        requireNonNull(transactions).whenEnded(outcome -> {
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
