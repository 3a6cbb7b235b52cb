package io.workerpool.property;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/** The property's mix, for {@code -Dsoak.seconds} and until {@code -Dsoak.tasks} are done. Only runs when named. */
class MixSoak {

    private static final int SAMPLES = 20;

    /** The deep queues supply the volume, and the shallow ones the waiting and waking. */
    private static final List<Shape> LONG_LIVED = List.of(
            Shape.plain(2, 16_384, 1, Duration.ofHours(1)),
            Shape.plain(4, 8_192, 0, Duration.ofMillis(1)),
            Shape.plain(3, 0, 0, Duration.ZERO),
            Shape.plain(2, 10, 0, Duration.ofHours(1)));

    private final List<Rig> rigs = LONG_LIVED.stream().map(Shape::build).toList();
    private long tasksOfFreshPools;

    @Example
    @AddLifecycleHook(Harness.class)
    void staysCorrectAndFlat() throws InterruptedException {
        Random random = Harness.seededRandom();
        RandomGenerator<Scenario> scenarios =
                Scenario.any(Scenario.shapes(0, 1, 5, 300, 4_096)).generator(1000);
        Duration time = Footprint.soakTime();
        long tasksWanted = Long.getLong("soak.tasks", 0);
        Footprint footprint =
                new Footprint(LONG_LIVED.stream().mapToInt(Shape::capacity).sum());
        do {
            Duration nextSample = footprint.elapsed().plus(time.dividedBy(SAMPLES));
            do {
                play(scenarios.next(random).value());
            } while (footprint.elapsed().compareTo(nextSample) < 0);
            footprint.check(tasks());
        } while (footprint.elapsed().compareTo(time) < 0 || tasks() < tasksWanted);
        rigs.forEach(rig -> rig.pool().close());
    }

    private void play(Scenario scenario) throws InterruptedException {
        try {
            tasksOfFreshPools += scenario.play();
            for (Rig rig : rigs) {
                scenario.playWhileOpen(rig);
            }
        } catch (AssertionError failure) {
            System.out.println(scenario);
            rigs.forEach(rig -> rig.pool().shutdownNow());
            throw failure;
        }
    }

    private long tasks() {
        return tasksOfFreshPools
                + rigs.stream().mapToLong(rig -> rig.pool().stats().accepted()).sum();
    }
}
