package io.workerpool.internal.outcome;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** The future of a body that returns a stage. */
public final class ChainingFuture<T extends @Nullable Object> extends TaskFuture<T> {

    private @Nullable Callable<? extends @Nullable CompletionStage<T>> body;

    public ChainingFuture(Outcomes outcomes, Callable<? extends @Nullable CompletionStage<T>> body) {
        super(outcomes);
        this.body = requireNonNull(body, "task");
    }

    @Override
    void runBody() throws Exception {
        CompletionStage<T> stage =
                requireNonNull(body, "The task has already ended").call();
        if (stage == null) {
            return;
        }
        CompletableFuture<T> future = stage.toCompletableFuture();
        if (!future.isDone()) {
            continueWith(future);
            return;
        }
        try {
            returned(future.get());
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof Error error) {
                throw error;
            }
            throw failed.getCause() instanceof Exception exception ? exception : failed;
        }
    }

    @Override
    @Nullable
    Object body() {
        return body;
    }

    @Override
    void forgetBody() {
        body = null;
    }
}
