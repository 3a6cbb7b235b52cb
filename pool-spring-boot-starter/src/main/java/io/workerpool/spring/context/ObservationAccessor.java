package io.workerpool.spring.context;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.contextpropagation.ObservationThreadLocalAccessor;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries the current observation, and afterwards closes also the scopes that a task left open. */
final class ObservationAccessor extends ObservationThreadLocalAccessor implements StageAccessor<Observation> {

    // All of Micrometer's registries share one current scope. The other constructor would replace its global accessor.
    ObservationAccessor() {
        super(ObservationRegistry.create());
    }

    @Override
    public void restore() {
        closeScopesInside(null);
    }

    @Override
    public Runnable replace(@Nullable Observation observation) {
        Observation.Scope previous = getObservationRegistry().getCurrentObservationScope();
        if (observation != null) {
            setValue(observation);
        } else if (previous != null) {
            setValue();
        }
        return () -> closeScopesInside(previous);
    }

    private void closeScopesInside(Observation.@Nullable Scope outer) {
        Observation.Scope scope = getObservationRegistry().getCurrentObservationScope();
        if (Objects.equals(scope, outer)) {
            return;
        }
        try {
            for (; scope != null && !scope.equals(outer); scope = scope.getPreviousObservationScope()) {
                scope.close();
            }
        } finally {
            // A scope stays current if a handler throws as it closes, and would fail each later task in the same way.
            getObservationRegistry().setCurrentObservationScope(outer);
        }
    }
}
