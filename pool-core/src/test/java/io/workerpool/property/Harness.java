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

    /** Returns the seed that was asked for, or else a new one. */
    static long seed() {
        return Long.getLong("seed", new Random().nextLong());
    }

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property)
            throws Throwable {
        context.attributes().setSeed(Long.toString(seed()));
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
