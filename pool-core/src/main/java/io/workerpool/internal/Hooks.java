package io.workerpool.internal;

import io.workerpool.Retry;
import io.workerpool.spi.PoolHooks;
import io.workerpool.spi.Reservation;
import io.workerpool.spi.StageContext;
import io.workerpool.spi.WaitPolicy;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One pool's side of {@link PoolHooks}. */
record Hooks(Engine engine) implements PoolHooks {

    @Override
    public void setWaitPolicies(Supplier<WaitPolicy> policies) {
        engine.admission.waitPolicies = policies;
    }

    @Override
    public void setStageContexts(Supplier<StageContext> contexts) {
        engine.futures.contexts = contexts;
    }

    @Override
    public Reservation reserve(WaitPolicy policy) {
        engine.admission.acquire(Admission.Request.SUBMIT, policy);
        engine.permits.addReservation();
        engine.permits.release(0, OutcomeCounters.Outcome.NOT_ACCEPTED);
        return new Reservation() {
            @Override
            public void use(Runnable submissions) {
                engine.admission.withoutWaiting(submissions);
            }

            @Override
            public void close() {
                engine.permits.removeReservation();
                engine.lifecycle.tryTerminate();
            }
        };
    }

    @Override
    public boolean hasSubmitTimeout() {
        return engine.settings.submitTimeout() != null;
    }

    @Override
    public boolean hasTaskTimeout() {
        return !engine.settings.queueTimeout().isZero()
                || !engine.settings.runTimeout().isZero();
    }

    @Override
    public boolean hasRateLimit() {
        return engine.settings.rate() != null;
    }

    @Override
    public int minWorkers() {
        return engine.settings.minWorkers();
    }

    @Override
    public Retry retry() {
        return engine.settings.retry();
    }

    @Override
    public boolean isFull() {
        return engine.admission.isFull();
    }

    @Override
    public @Nullable Throwable finalFailure(Throwable thrown) {
        Worker worker = Worker.current();
        if (engine.settings.onFailure() != null || worker == null || worker.engine != engine) {
            return null;
        }
        Job job = worker.currentJob();
        return job == null ? thrown : job.finalFailure(thrown, worker);
    }
}
