package io.workerpool.internal;

import io.workerpool.internal.support.Ending;
import io.workerpool.internal.waiting.Runner;
import io.workerpool.spi.PoolHooks;
import io.workerpool.spi.Reservation;
import io.workerpool.spi.WaitPolicy;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One pool's side of {@link PoolHooks}. */
record Hooks(Engine engine) implements PoolHooks {

    @Override
    public void setWaitPolicies(Supplier<WaitPolicy> policies) {
        engine.admission.setWaitPolicies(policies);
    }

    @Override
    public Reservation reserve(WaitPolicy policy) {
        engine.admission.admit(policy);
        // The room that was just taken keeps the pool from terminating until the reservation does.
        engine.room.addReservation();
        engine.outcomes.freeUnstarted(Ending.REFUSED);
        return new Reservation() {
            @Override
            public void use(Runnable submissions) {
                engine.admission.withoutWaiting(submissions);
            }

            @Override
            public void close() {
                engine.room.removeReservation();
                engine.lifecycle.tryTerminate();
            }
        };
    }

    @Override
    public boolean hasSubmitTimeout() {
        return engine.settings.submitTimeout() != null;
    }

    @Override
    public boolean isFull() {
        return engine.room.free() <= 0 && !engine.room.isClosedToCaller();
    }

    @Override
    public @Nullable Throwable finalFailure(Throwable thrown) {
        if (engine.settings.onFailure() != null) {
            return null;
        }
        Runner caller = Runner.current();
        return engine.roster.desks().stream()
                .filter(desk -> desk.runner() == caller)
                .findAny()
                .map(desk -> desk.finalFailure(thrown))
                .orElse(null);
    }
}
