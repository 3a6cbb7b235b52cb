package io.workerpool.races;

import static java.util.stream.Collectors.joining;

import io.workerpool.Retry;
import io.workerpool.internal.admission.Admission;
import io.workerpool.internal.admission.Room;
import io.workerpool.internal.admission.WaitingLine;
import io.workerpool.internal.lifecycle.Lifecycle;
import io.workerpool.internal.ordering.Backlog;
import io.workerpool.internal.outcome.CallFuture;
import io.workerpool.internal.outcome.Outcomes;
import io.workerpool.internal.outcome.Policy;
import io.workerpool.internal.outcome.RunClock;
import io.workerpool.internal.outcome.TaskFuture;
import io.workerpool.internal.support.Deadline;
import io.workerpool.internal.support.Ending;
import io.workerpool.internal.support.Sizes;
import io.workerpool.internal.support.Tally;
import io.workerpool.internal.support.Timer;
import io.workerpool.internal.waiting.Places;
import io.workerpool.internal.waiting.Runner;
import io.workerpool.internal.waiting.Spare;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** The real parts of a pool that has room for one task and has taken it. There are no threads: the actors are those. */
final class Parts {

    private static final Bystander BYSTANDER = new Bystander();
    private static final Timer TIMER = new Timer(Runnable::run);

    final Tally tally = new Tally();
    final Room room = new Room(new Sizes(1, 0), tally);

    private final Backlog backlog = new Backlog(null, TIMER, () -> {});
    private final Places places = new Places(BYSTANDER);

    final WaitingLine line = new WaitingLine(room, tally, places);
    final Admission admission = new Admission(room, line, Deadline.UNLIMITED, () -> true, BYSTANDER);
    final Outcomes outcomes = new Outcomes(
            BYSTANDER.name(), null, tally, line, backlog, TIMER, places, new Lifecycle(BYSTANDER.name(), () -> false));

    Parts() {
        admission.admit();
    }

    <T> TaskFuture<T> enqueue(Callable<T> body) {
        return enqueue(body, Policy.ofPool(0, 0, Retry.attempts(1)));
    }

    <T> TaskFuture<T> enqueue(Callable<T> body, Policy policy) {
        TaskFuture<T> future = new CallFuture<>(outcomes, body);
        outcomes.enterBacklog(future, policy, null);
        return future;
    }

    /** Makes the calling thread a worker for one task, if there is one. */
    void runNext() {
        Runner runner = Runner.enterAsWorker(places);
        if (backlog.poll() instanceof TaskFuture<?> task && task.start(runner)) {
            task.runAndEnd(0, new RunClock(outcomes));
        }
    }

    /** Lists every ending that was counted, so that one counted twice or never shows. */
    String endings() {
        return Arrays.stream(Ending.values())
                .flatMap(ending -> Stream.generate(ending::name).limit(tally.count(ending)))
                .collect(joining(" and "));
    }

    /** The rest of the pool, which only deadlocks and messages need. */
    private static final class Bystander implements Places.Host, Admission.Status {

        @Override
        public String name() {
            return "race";
        }

        @Override
        public int capacity() {
            return 1;
        }

        @Override
        public int workers() {
            return 1;
        }

        @Override
        public boolean isPaused() {
            return false;
        }

        @Override
        public boolean usesKeys() {
            return false;
        }

        @Override
        public boolean holdsOnly(int runners) {
            return false;
        }

        @Override
        public boolean start(Spare spare) {
            return false;
        }

        @Override
        public String describeCounts() {
            return "";
        }

        @Override
        public String describeWorkers() {
            return "";
        }
    }
}
