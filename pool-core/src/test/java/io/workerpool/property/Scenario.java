package io.workerpool.property;

import io.workerpool.Pool;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** A pool's whole life: the scripts run once while it is open, and again with a stop part of the way through. */
record Scenario(Shape shape, List<List<Step>> scripts, Stop stop, int percentBeforeStop) {

    static Arbitrary<Scenario> any(Arbitrary<Shape> shapes) {
        return Combinators.combine(shapes, anyScripts(), Arbitraries.of(Stop.class), evenly(0, 100))
                .as(Scenario::new);
    }

    static Arbitrary<Shape> shapes(Integer... queueCapacities) {
        return Combinators.combine(
                        evenly(1, 4),
                        Arbitraries.of(queueCapacities),
                        evenly(0, 1),
                        Arbitraries.of(Duration.ZERO, Duration.ofNanos(100_000), Duration.ofHours(1)),
                        oneIn(6),
                        oneIn(8),
                        oneIn(3))
                .as(Shape::new);
    }

    /** Leaves out some actions, and at times all options: one can hide another's bug, or keep the pool from filling. */
    private static Arbitrary<List<List<Step>>> anyScripts() {
        Arbitrary<Action> actions = Arbitraries.of(Action.class);
        Arbitrary<Step> steps = Combinators.combine(
                        actions, Arbitraries.of(Body.class), Options.any(), evenly(0, Step.LARGEST_NUMBER))
                .as(Step::new);
        return Combinators.combine(
                        steps.list()
                                .ofMinSize(10)
                                .ofMaxSize(60)
                                .list()
                                .ofMinSize(2)
                                .ofMaxSize(4),
                        actions.list().ofMinSize(0).ofMaxSize(Action.values().length),
                        oneIn(4))
                .as((scripts, leftOut, plain) -> scripts.stream()
                        .map(script -> script.stream()
                                .filter(step -> !leftOut.contains(step.action()))
                                .map(step -> plain ? step.withoutOptions() : step)
                                .toList())
                        .toList());
    }

    private static Arbitrary<Boolean> oneIn(int sides) {
        return evenly(1, sides).map(die -> die == 1);
    }

    private static Arbitrary<Integer> evenly(int least, int most) {
        return Arbitraries.of(IntStream.rangeClosed(least, most).boxed().toList());
    }

    /** Plays it all on a fresh pool, and returns how many tasks that accepted. */
    long play() throws InterruptedException {
        Rig rig = shape.build();
        Pool pool = rig.pool();
        try {
            playWhileOpen(rig);
            Round last = new Round(rig, scripts);
            last.start();
            last.stopAfter(percentBeforeStop, stop);
            last.finish();
            return pool.stats().accepted();
        } finally {
            pool.shutdownNow();
        }
    }

    /** Plays the scripts on an idle pool, and then checks that they cost it no worker and no room. */
    void playWhileOpen(Rig rig) throws InterruptedException {
        Round mix = new Round(rig, scripts);
        mix.start();
        mix.finish();

        Round probe = new Round(rig, List.of());
        probe.fillPool().lift();
        probe.finish();
    }
}
