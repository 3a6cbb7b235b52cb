package io.workerpool.spring.advice;

import io.workerpool.Submitter;
import java.util.function.Consumer;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** For a method that returns nothing. */
record VoidHandover(Submitter submitter, MethodFailures failures) implements Handover {

    @Override
    public @Nullable Object submit(MethodInvocation call) {
        submitter.addTask(() -> {
            try {
                Handover.proceed(call);
            } catch (Throwable failure) {
                ReflectionUtils.rethrowException(failures.forThePool(failure, call));
            }
        });
        return null;
    }

    Handover afterCommit(CommitGate gate) {
        return call -> {
            Consumer<Throwable> report = failure -> failures.reportUnstarted(failure, call);
            gate.pass(() -> submit(call), () -> {}, report);
            return null;
        };
    }
}
