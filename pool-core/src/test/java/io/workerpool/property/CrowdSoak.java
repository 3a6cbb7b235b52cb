package io.workerpool.property;

import static org.awaitility.Awaitility.await;

import io.workerpool.Pool;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/** Wave after wave of 10,000 submitters that all wait for one pool, for {@code -Dsoak.seconds}. Only runs when named. */
class CrowdSoak {

    private static final int SUBMITTERS = 10_000;
    private static final int FEWEST_WAVES = 3;
    private static final Shape SHAPE = Shape.plain(4, 16, 0, Duration.ofHours(1));
    private static final Action[] WAYS_TO_WAIT = {Action.ADD, Action.EXECUTE, Action.SUBMIT_CALLABLE, Action.INVOKE_ALL
    };

    private final Rig rig = SHAPE.build();
    private final Pool pool = rig.pool();

    @Example
    @AddLifecycleHook(Harness.class)
    void servesEveryoneAndStaysFlat() throws InterruptedException {
        Random random = Harness.seededRandom();
        Footprint footprint = new Footprint(SUBMITTERS + SHAPE.capacity());
        try {
            for (int wave = 0; wave < FEWEST_WAVES || footprint.elapsed().compareTo(Footprint.soakTime()) < 0; wave++) {
                playWave(random, footprint);
            }
        } finally {
            pool.shutdownNow();
        }
    }

    private void playWave(Random random, Footprint footprint) throws InterruptedException {
        Round round = new Round(
                rig, Stream.generate(() -> script(random)).limit(SUBMITTERS).toList());
        Blockade blockade = round.fillPool();
        round.start();
        await().atMost(Round.PATIENCE).until(() -> pool.stats().waitingSubmitters() == SUBMITTERS);
        footprint.check(pool.stats().accepted());
        blockade.lift();
        // Some leave from the middle of the line while it moves.
        random.ints(SUBMITTERS / 10, 0, SUBMITTERS).forEach(round::interrupt);
        round.finish();
    }

    private static List<Step> script(Random random) {
        Body[] bodies = Body.values();
        return List.of(new Step(
                WAYS_TO_WAIT[random.nextInt(WAYS_TO_WAIT.length)],
                bodies[random.nextInt(bodies.length)],
                Options.PLAIN,
                0));
    }
}
