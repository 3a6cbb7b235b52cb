package io.workerpool.property;

import io.workerpool.Pool;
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
            new Shape(2, 16_384, 1, Duration.ofHours(1), false),
            new Shape(4, 8_192, 0, Duration.ofMillis(1), false),
            new Shape(3, 0, 0, Duration.ZERO, false),
            new Shape(2, 10, 0, Duration.ofHours(1), false));

    private final List<Pool> pools = LONG_LIVED.stream().map(Shape::build).toList();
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
        pools.forEach(Pool::close);
    }

    private void play(Scenario scenario) throws InterruptedException {
        try {
            tasksOfFreshPools += scenario.play();
            for (int index = 0; index < pools.size(); index++) {
                scenario.playWhileOpen(pools.get(index), LONG_LIVED.get(index));
            }
        } catch (AssertionError failure) {
            System.out.println(scenario);
            pools.forEach(Pool::shutdownNow);
            throw failure;
        }
    }

    private long tasks() {
        return tasksOfFreshPools
                + pools.stream().mapToLong(pool -> pool.stats().accepted()).sum();
    }
}
