package io.workerpool.internal.outcome;

import org.jspecify.annotations.Nullable;

/** A task that was added without a future, but whose policy needs the states of one. Users never see it. */
final class TrackedTask extends TaskFuture<@Nullable Void> {

    /** As {@link Entries} describes it. */
    final Object entry;

    TrackedTask(Outcomes outcomes, Object entry) {
        super(outcomes);
        this.entry = entry;
    }

    static TrackedTask withTerms(Outcomes outcomes, Object entry, Policy policy, @Nullable Ticket ticket) {
        TrackedTask task = new TrackedTask(outcomes, entry);
        task.setTerms(policy, ticket);
        return task;
    }

    @Override
    void runBody() throws Exception {
        Entries.run(entry);
    }

    @Override
    Object body() {
        return entry;
    }

    /** Nobody keeps this once it has ended. */
    @Override
    void forgetBody() {}

    @Override
    boolean isSeenByUsers() {
        return false;
    }

    @Override
    void failed(Throwable failure) {
        outcomes.report(entry, failure);
    }

    /** Reporting on the worker keeps it within what {@code awaitIdle} and a close wait for. */
    @Override
    boolean failsWhileRunning() {
        return false;
    }
}
