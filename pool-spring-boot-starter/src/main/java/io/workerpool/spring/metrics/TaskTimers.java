package io.workerpool.spring.metrics;

import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.Timer;
import io.workerpool.Task;
import io.workerpool.TaskInterceptor;
import io.workerpool.spring.contract.WaitTimes;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Times one pool's tasks, for one object and three clock readings each. With no timer to feed it costs neither. */
final class TaskTimers implements TaskInterceptor {

    // Kept beside the timer, which in a step registry starts again at each step.
    private final LongAdder waits = new LongAdder();

    // With ten million tasks queued, a long of nanoseconds would overflow in a quarter of an hour.
    private final DoubleAdder waitNanos = new DoubleAdder();

    // Volatile: the write in recordTo() pairs with the submitters' read in intercept().
    private volatile @Nullable Recorder recorder;

    void recordTo(Collection<MeterSet> sets) {
        Timer[] waitTimers = timers(sets, MeterSet::waitTimer);
        Timer[] runTimers = timers(sets, MeterSet::runTimer);
        recorder = waitTimers.length + runTimers.length == 0
                ? null
                : new Recorder(sets.iterator().next().clock(), waitTimers, runTimers);
    }

    Optional<WaitTimes.Total> totalWait() {
        Recorder current = recorder;
        return current == null || current.waitTimers.length == 0
                ? Optional.empty()
                : Optional.of(new WaitTimes.Total(waits.sum(), waitNanos.sum() / 1e9));
    }

    @Override
    public Task intercept(Task task) {
        Recorder current = recorder;
        return current == null ? task : new TimedTask(task, current);
    }

    private static Timer[] timers(Collection<MeterSet> sets, Function<MeterSet, BoundTimer> which) {
        return BoundTimer.reachingEachOnce(sets.stream().map(which).toList());
    }

    private final class Recorder {

        private final Clock clock;
        private final Timer[] waitTimers;
        private final Timer[] runTimers;

        Recorder(Clock clock, Timer[] waitTimers, Timer[] runTimers) {
            this.clock = clock;
            this.waitTimers = waitTimers;
            this.runTimers = runTimers;
        }

        long now() {
            return clock.monotonicTime();
        }

        void waited(long nanos) {
            waitNanos.add((double) nanos);
            waits.increment();
            for (Timer timer : waitTimers) {
                timer.record(nanos, TimeUnit.NANOSECONDS);
            }
        }

        void ran(long nanos) {
            for (Timer timer : runTimers) {
                timer.record(nanos, TimeUnit.NANOSECONDS);
            }
        }
    }

    private static final class TimedTask implements Task {

        private final Task task;
        private final Recorder recorder;
        private final long submitted;

        // The pool orders the attempts, so this needs no lock.
        private boolean hasStarted;

        TimedTask(Task task, Recorder recorder) {
            this.task = task;
            this.recorder = recorder;
            this.submitted = recorder.now();
        }

        @Override
        public void run() throws Exception {
            long start = recorder.now();
            if (!hasStarted) {
                hasStarted = true;
                recorder.waited(start - submitted);
            }
            try {
                task.run();
            } finally {
                recorder.ran(recorder.now() - start);
            }
        }
    }
}
