package io.workerpool.spring.advice;

import io.workerpool.Pool;
import io.workerpool.spring.Pools;
import io.workerpool.spring.config.Names;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.env.Environment;

/** Turns an annotation's attributes into the place where its method's calls go. */
final class PoolResolver {

    // Looked up late: the advisor is made along with the post-processors, too early for ordinary beans.
    private final ObjectProvider<Pools> pools;
    private final Environment environment;

    PoolResolver(ObjectProvider<Pools> pools, Environment environment) {
        this.pools = pools;
        this.environment = environment;
    }

    Pool poolFor(PooledMethod pooled) {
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

    private String resolve(String attribute, PooledMethod pooled) {
        try {
            return environment.resolveRequiredPlaceholders(attribute).strip();
        } catch (IllegalArgumentException unresolved) {
            throw pooled.mistake(
                    "has an attribute that cannot be read: " + unresolved.getMessage(),
                    "Define that property, or give the placeholder a default.");
        }
    }
}
