package io.workerpool.spring.metrics;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.noop.NoopTimer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A registry's timer, and the timers that keep what it records: itself, those in a composite's members, or none where
 * filters have denied it.
 */
record BoundTimer(Timer timer, List<Timer> keepers) {

    static BoundTimer of(MeterRegistry registry, Timer timer) {
        // Asking a member for the timer again finds the one that the composite put there, under whatever name.
        Meter.Id id = timer.getId();
        Stream<Timer> keepers = registry instanceof CompositeMeterRegistry && !(timer instanceof NoopTimer)
                ? Registries.leavesOf(registry).map(member -> member.timer(id.getName(), id.getTags()))
                : Stream.of(timer);
        return new BoundTimer(
                timer, keepers.filter(keeper -> !(keeper instanceof NoopTimer)).toList());
    }

    /** Returns the timers to record to, such that each keeper hears once. Two composites can share a member. */
    static Timer[] reachingEachOnce(List<BoundTimer> timers) {
        // By identity, since meters of different registries are equal if their ids are.
        Set<Timer> reached = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Timer> targets = new ArrayList<>();
        for (BoundTimer bound : timers) {
            if (!bound.keepers.isEmpty() && bound.keepers.stream().noneMatch(reached::contains)) {
                // A composite's own timer also reaches the members that join later.
                targets.add(bound.timer);
            } else {
                bound.keepers.stream()
                        .filter(keeper -> !reached.contains(keeper))
                        .forEach(targets::add);
            }
            reached.addAll(bound.keepers);
        }
        return targets.toArray(Timer[]::new);
    }
}
