package io.workerpool.internal;

import static java.util.stream.Collectors.joining;

import io.workerpool.Retry;
import io.workerpool.internal.OutcomeCounters.Outcome;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A real engine that has acquired a permit for one task. It starts no worker and no timer: the actors are those. */
final class Parts {

    private static final Settings SETTINGS = Settings.internal("race", 1);
    private static final WorkerThreads THREADS = new WorkerThreads(SETTINGS);

    /** Shared, or every sample that times out would start a thread for its callback. */
    private static final Engine CALLBACKS = new Engine(SETTINGS, THREADS);

    private static final VarHandle CALLBACK_POOL = field(Callbacks.class, "pool", Engine.class);
    private static final VarHandle WORKER_THREAD = field(Worker.class, "thread", Thread.class);
    private static final VarHandle ALARM_SET = field(RunClock.class, "alarmSet", boolean.class);
    private static final VarHandle ALARM_DUE = field(RunClock.class, "alarmDue", long.class);

    final Engine engine = new Engine(SETTINGS, THREADS);

    private final Worker worker = new Worker(engine, 0, 0, false);

    Parts() {
        engine.permits.tryAcquire();
        CALLBACK_POOL.set(engine.callbacks, CALLBACKS);
        // A clock that believes an earlier alarm to be set leaves the timer alone.
        ALARM_SET.set(worker.clock, true);
        ALARM_DUE.set(worker.clock, System.nanoTime());
    }

    <T> JobFuture<T> enqueue(Callable<T> body) {
        return enqueue(body, TaskPolicy.ofPool(0, 0, Retry.attempts(1)));
    }

    <T> JobFuture<T> enqueue(Callable<T> body, TaskPolicy policy) {
        Job job = new Job(engine, policy, body, Job.Body.CALL);
        JobFuture<T> future = new JobFuture<>(job);
        job.future = future;
        job.enqueue();
        return future;
    }

    /** Makes the calling thread the worker for one task, if there is one. */
    void runNext() {
        WORKER_THREAD.set(worker, Thread.currentThread());
        Object entry = engine.queue.poll();
        if (entry != null) {
            worker.execute(entry);
        }
    }

    /** Lists every outcome that was counted, so that one counted twice or never shows. */
    String outcomes() {
        return Arrays.stream(Outcome.values())
                .flatMap(outcome -> Stream.generate(outcome::name).limit(engine.permits.released.count(outcome)))
                .collect(joining(" and "));
    }

    private static VarHandle field(Class<?> owner, String name, Class<?> type) {
        try {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).findVarHandle(owner, name, type);
        } catch (ReflectiveOperationException renamed) {
            throw new LinkageError(owner.getSimpleName() + " has no field " + name, renamed);
        }
    }
}
