package io.workerpool.spring.advice;

import io.workerpool.Pool;
import io.workerpool.Priority;
import io.workerpool.Retry;
import io.workerpool.Submitter;
import io.workerpool.spring.PooledAsync;
import io.workerpool.spring.Pools;
import io.workerpool.spring.settings.Durations;
import io.workerpool.spring.settings.Names;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.env.Environment;

/** Turns an annotation's attributes into the place where its method's calls go. */
final class RouteResolver {

    static final String BEAN = "workerPoolResolver";

    // Looked up late: the advisor is made along with the post-processors, too early for ordinary beans.
    private final ObjectProvider<Pools> pools;
    private final Environment environment;

    RouteResolver(ObjectProvider<Pools> pools, Environment environment) {
        this.pools = pools;
        this.environment = environment;
    }

    Route routeOf(PooledMethod pooled) {
        PooledAsync annotation = pooled.annotation();
        Pool pool = poolFor(pooled);
        Duration queueTimeout = timeout("queueTimeout", annotation.queueTimeout(), pooled);
        Duration runTimeout = timeout("runTimeout", annotation.runTimeout(), pooled);
        Submitter view = annotation.priority() == Priority.NORMAL ? pool : pool.withPriority(annotation.priority());
        if (queueTimeout != null) {
            view = view.withQueueTimeout(queueTimeout);
        }
        if (runTimeout != null) {
            view = view.withRunTimeout(runTimeout);
        }
        if (annotation.attempts() != PooledAsync.INHERITED) {
            view = view.withRetry(Retry.attempts(positive("attempts", annotation.attempts(), pooled)));
        }
        int keyLimit = positive("keyLimit", annotation.keyLimit(), pooled);
        return new Route(pooled.name(), pool, view, key(pooled), keyLimit, queueTimeout != null || runTimeout != null);
    }

    private @Nullable KeyExpression key(PooledMethod pooled) {
        String text = resolve(pooled.annotation().key(), pooled);
        if (!text.isEmpty()) {
            return new KeyExpression(pooled, text);
        }
        if (pooled.annotation().keyLimit() != 1) {
            throw pooled.mistake("has a keyLimit but no key", "Give it a key, or remove the keyLimit.");
        }
        return null;
    }

    private @Nullable Duration timeout(String attribute, String value, PooledMethod pooled) {
        String text = resolve(value, pooled);
        if (text.isEmpty()) {
            return null;
        }
        return Durations.parseTimeout(text)
                .orElseThrow(() -> pooled.mistake(
                        "cannot have " + attribute + " = \"" + text + "\"", "Set it to " + Durations.TIMEOUTS + "."));
    }

    private static int positive(String attribute, int value, PooledMethod pooled) {
        if (value < 1) {
            throw pooled.mistake("cannot have " + attribute + " = " + value, "Set it to at least 1.");
        }
        return value;
    }

    private Pool poolFor(PooledMethod pooled) {
        String name = resolve(pooled.annotation().value(), pooled);
        List<Pool> known = pools.getObject().all();
        if (name.isEmpty() && known.size() == 1) {
            return known.get(0);
        }
        String wanted = name.isEmpty() ? Names.DEFAULT_POOL : name;
        return known.stream()
                .filter(pool -> Names.same(pool.name(), wanted))
                .findFirst()
                .orElseThrow(() -> pooled.mistake(
                        name.isEmpty()
                                ? "names no pool, and there is no pool 'default'"
                                : "names the pool '" + name + "', which does not exist",
                        "Name one of the pools "
                                + known.stream().map(Pool::name).toList() + " in the annotation, or add pool.instances."
                                + wanted + " to the settings."));
    }

    String resolve(String attribute, PooledMethod pooled) {
        try {
            return environment.resolveRequiredPlaceholders(attribute).strip();
        } catch (IllegalArgumentException unresolved) {
            throw pooled.mistake(
                    "has an attribute that cannot be read: " + unresolved.getMessage(),
                    "Define that property, or give the placeholder a default.");
        }
    }
}
