package io.workerpool.internal.outcome;

import io.workerpool.Priority;
import io.workerpool.internal.ordering.Key;
import io.workerpool.internal.ordering.KeyTicket;
import io.workerpool.internal.ordering.Placed;

/**
 * A place in a key's line. A task without a future is tracked only from when its turn comes, so a long line costs this
 * one small object for each task, and the rest is made on the processor that will run it.
 */
final class Ticket extends KeyTicket {

    private final Outcomes outcomes;
    private final Policy policy;
    private Object entry;

    Ticket(Outcomes outcomes, Object entry, Policy policy, Key key) {
        super(key);
        this.outcomes = outcomes;
        this.policy = policy;
        this.entry = entry;
    }

    @Override
    protected Placed task() {
        if (entry instanceof TaskFuture<?> task) {
            return task;
        }
        TrackedTask tracked = TrackedTask.withTerms(outcomes, entry, policy, this);
        entry = tracked;
        return tracked;
    }

    @Override
    protected Priority priority() {
        return policy.priority();
    }
}
