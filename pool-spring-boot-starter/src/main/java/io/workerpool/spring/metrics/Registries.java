package io.workerpool.spring.metrics;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.noop.NoopTimer;
import java.util.stream.Stream;

/** Looks inside composite registries. */
final class Registries {

    private Registries() {}

    static boolean includes(MeterRegistry outer, MeterRegistry inner) {
        return withDescendants(outer).anyMatch(inner::equals);
    }

    /** Tells whether anything keeps what the timer records. A composite hides that its members' filters denied it. */
    static boolean keeps(MeterRegistry registry, Timer timer) {
        if (timer instanceof NoopTimer) {
            return false;
        }
        if (!(registry instanceof CompositeMeterRegistry)) {
            return true;
        }
        // Asking a member for the timer again finds the one that the composite put there, under whatever name.
        Meter.Id id = timer.getId();
        return withDescendants(registry)
                .filter(member -> !(member instanceof CompositeMeterRegistry))
                .anyMatch(member -> !(member.timer(id.getName(), id.getTags()) instanceof NoopTimer));
    }

    private static Stream<MeterRegistry> withDescendants(MeterRegistry registry) {
        return registry instanceof CompositeMeterRegistry composite
                ? Stream.concat(
                        Stream.of(registry), composite.getRegistries().stream().flatMap(Registries::withDescendants))
                : Stream.of(registry);
    }
}
