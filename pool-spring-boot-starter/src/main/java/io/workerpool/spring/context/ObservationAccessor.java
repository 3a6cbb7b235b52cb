package io.workerpool.spring.context;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.contextpropagation.ObservationThreadLocalAccessor;

/** Carries the current observation, and afterwards closes also the scopes that a task left open. */
final class ObservationAccessor extends ObservationThreadLocalAccessor {

    // All of Micrometer's registries share one current scope. The other constructor would replace its global accessor.
    ObservationAccessor() {
        super(ObservationRegistry.create());
    }

    @Override
    public void restore() {
        Observation.Scope scope = getObservationRegistry().getCurrentObservationScope();
        if (scope == null) {
            return;
        }
        try {
            for (; scope != null; scope = scope.getPreviousObservationScope()) {
                scope.close();
            }
        } finally {
            // A scope stays current if a handler throws as it closes, and would fail each later task in the same way.
            getObservationRegistry().setCurrentObservationScope(null);
        }
    }
}
