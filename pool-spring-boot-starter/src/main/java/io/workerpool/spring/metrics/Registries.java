package io.workerpool.spring.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.stream.Stream;

/** Looks inside composite registries. */
final class Registries {

    private Registries() {}

    static boolean includes(MeterRegistry outer, MeterRegistry inner) {
        return withDescendants(outer).anyMatch(inner::equals);
    }

    /** Returns the registries at any depth that are not composites. */
    static Stream<MeterRegistry> leavesOf(MeterRegistry registry) {
        return withDescendants(registry).filter(member -> !(member instanceof CompositeMeterRegistry));
    }

    private static Stream<MeterRegistry> withDescendants(MeterRegistry registry) {
        return registry instanceof CompositeMeterRegistry composite
                ? Stream.concat(
                        Stream.of(registry), composite.getRegistries().stream().flatMap(Registries::withDescendants))
                : Stream.of(registry);
    }
}
