package io.workerpool.internal.outcome;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The future of a body that returns its result. */
public class CallFuture<T extends @Nullable Object> extends TaskFuture<T> {

    private @Nullable Callable<? extends T> body;

    public CallFuture(Outcomes outcomes, Callable<? extends T> body) {
        super(outcomes);
        this.body = requireNonNull(body, "task");
    }

    @Override
    void runBody() throws Exception {
        returned(requireNonNull(body, "The task has already ended").call());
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
