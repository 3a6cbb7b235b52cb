package io.workerpool.property;

import java.util.Random;
import java.util.logging.Level;
import java.util.logging.Logger;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Takes the seed from {@code -Dseed}, and mutes the warning that every close without grace would log. */
final class Harness implements AroundPropertyHook {

    private static final long SEED = Long.getLong("seed", new Random().nextLong());

    /** For a soak, which draws its own scenarios. It prints the seed first, in case the run is cut short. */
    static Random seededRandom() {
        System.out.println("seed = " + SEED);
        return new Random(SEED);
    }

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property)
            throws Throwable {
        context.attributes().setSeed(Long.toString(SEED));
        Logger log = Logger.getLogger("io.workerpool");
        Level level = log.getLevel();
        log.setLevel(Level.SEVERE);
        try {
            return property.execute();
        } finally {
            log.setLevel(level);
        }
    }
}
