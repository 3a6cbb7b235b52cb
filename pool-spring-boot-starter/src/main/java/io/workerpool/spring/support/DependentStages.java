package io.workerpool.spring.support;

import java.util.concurrent.CompletableFuture;

/** Stages such as {@code thenApplyAsync(f, pool)}, which are submitted by whichever thread completes their source. */
public final class DependentStages {

    private static final String SUPPLY_ASYNC = "java.util.concurrent.CompletableFuture$AsyncSupply";
    private static final String RUN_ASYNC = "java.util.concurrent.CompletableFuture$AsyncRun";

    private DependentStages() {}

    /** The JDK's classes are not public. An unknown one counts as a stage: no user is safer than the wrong one. */
    public static boolean includes(Object submitted) {
        if (!(submitted instanceof CompletableFuture.AsynchronousCompletionTask)) {
            return false;
        }
        String name = submitted.getClass().getName();
        return !name.equals(SUPPLY_ASYNC) && !name.equals(RUN_ASYNC);
    }
}
