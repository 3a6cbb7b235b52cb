package io.workerpool.spring.config;

import static java.util.Objects.requireNonNull;

import io.workerpool.Pool;
import io.workerpool.spring.Pools;
import io.workerpool.spring.settings.Names;
import io.workerpool.spring.support.PoolSetupException;
import io.workerpool.spring.support.Printable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.task.TaskDecorator;

/** Knows every {@link Pool} bean by its pool's name, and stops the start if two share one. */
final class PoolDirectory implements Pools, SmartInitializingSingleton {

    private final ListableBeanFactory beanFactory;

    // Null during start-up: a user's pool may depend on the very bean that asks, so an early answer can lack it.
    private volatile @Nullable SortedMap<String, Pool> settled;

    PoolDirectory(ListableBeanFactory beanFactory) {
        this.beanFactory = beanFactory;
    }

    @Override
    public void afterSingletonsInstantiated() {
        settled = collect();
    }

    @Override
    public Pool get(String name) {
        Pool pool = byUniformName().get(Names.uniform(name));
        if (pool == null) {
            throw new IllegalArgumentException(Printable.of("There is no pool '" + name + "'. The pools are "
                    + all().stream().map(Pool::name).toList()));
        }
        return pool;
    }

    @Override
    public List<Pool> all() {
        return List.copyOf(byUniformName().values());
    }

    @Override
    public void decorate(String name, TaskDecorator decorator) {
        requireNonNull(decorator, "decorator");
        get(name).addInterceptor(new DecoratingInterceptor(decorator));
    }

    @Override
    public boolean awaitIdle(Duration wait) throws InterruptedException {
        long start = System.nanoTime();
        List<Pool> pools = all();
        while (true) {
            long acceptedBefore = accepted(pools);
            for (Pool pool : pools) {
                if (!pool.awaitIdle(remaining(wait, start))) {
                    return false;
                }
            }
            // A pool that was idle early in the round can be busy again only if it accepted a task since.
            if (accepted(pools) == acceptedBefore) {
                return true;
            }
            if (remaining(wait, start).isZero()) {
                return false;
            }
        }
    }

    private static long accepted(List<Pool> pools) {
        return pools.stream().mapToLong(pool -> pool.stats().accepted()).sum();
    }

    private static Duration remaining(Duration wait, long start) {
        Duration spent = Duration.ofNanos(System.nanoTime() - start);
        return wait.compareTo(spent) > 0 ? wait.minus(spent) : Duration.ZERO;
    }

    private SortedMap<String, Pool> byUniformName() {
        SortedMap<String, Pool> pools = settled;
        return pools != null ? pools : collect();
    }

    private SortedMap<String, Pool> collect() {
        SortedMap<String, Pool> pools = new TreeMap<>();
        Map<String, String> beans = new HashMap<>();
        beanFactory.getBeansOfType(Pool.class, false, false).forEach((bean, pool) -> {
            String name = Names.uniform(pool.name());
            Pool earlier = pools.putIfAbsent(name, pool);
            String earlierBean = beans.putIfAbsent(name, bean);
            // One pool may be exposed as two beans.
            if (earlier != null && !earlier.equals(pool)) {
                throw new PoolSetupException(
                        "Two pools share a name: '%s' (bean '%s') and '%s' (bean '%s')."
                                .formatted(earlier.name(), earlierBean, pool.name(), bean),
                        "Give one of them another name, in Pool.builder(...) or under pool.instances. Names must differ"
                                + " in more than case and separators.");
            }
        });
        return pools;
    }
}
