package io.workerpool.spring.context;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import io.workerpool.Pool;
import io.workerpool.Task;
import io.workerpool.TaskInterceptor;
import io.workerpool.spi.PoolHooks;
import io.workerpool.spi.StageContext;
import io.workerpool.spring.config.PoolExtension;
import io.workerpool.spring.contract.CallerContext;
import io.workerpool.spring.settings.PoolSettings;
import io.workerpool.spring.support.DependentStages;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes the submitter's context for each task. Micrometer's snapshots would cost two hash maps a task. */
final class ContextCarrier implements PoolExtension, CallerContext {

    private final ContextRegistry registry = ContextRegistry.getInstance();

    @SuppressWarnings("ThreadLocalUsage") // One for each application, and set only during a submission.
    private final ThreadLocal<@Nullable TaskInterceptor> kept = new ThreadLocal<>();

    // Written under the lock. Volatile: pairs with the submitters' read in accessors().
    private volatile Accessors accessors;

    ContextCarrier(List<ThreadLocalAccessor<?>> own) {
        accessors = new Accessors(own, registry.getThreadLocalAccessors());
    }

    /** Adds an accessor whose value is set after those of the starter's others, and reset before them. */
    synchronized void addInnermost(ThreadLocalAccessor<?> accessor) {
        add(accessors.own().size(), accessor);
    }

    synchronized void addOutermost(ThreadLocalAccessor<?> accessor) {
        add(0, accessor);
    }

    @Override
    public void applyTo(Pool pool, PoolSettings settings) {
        if (!settings.propagateContext()) {
            pool.addInterceptor(this::withNoContext);
            return;
        }
        pool.addInterceptor(new TaskInterceptor() {
            @Override
            public Task intercept(Task task) {
                return withSubmittersContext(task);
            }

            @Override
            public Task intercept(Task task, Object submitted) {
                return DependentStages.includes(submitted) ? withoutIdentity(task) : withSubmittersContext(task);
            }
        });
        PoolHooks.of(pool).ifPresent(hooks -> hooks.setStageContexts(this::captureForStage));
    }

    @Override
    public Task bind(Task task) {
        Accessors current = accessors();
        @Nullable Object[] values = current.capture();
        return () -> current.run(task, values);
    }

    @Override
    public Executor keepForSubmissions() {
        Accessors current = accessors();
        @Nullable Object[] values = current.capture();
        TaskInterceptor context = task -> () -> current.run(task, values);
        return submission -> {
            kept.set(context);
            try {
                submission.run();
            } finally {
                kept.remove();
            }
        };
    }

    private Task withSubmittersContext(Task task) {
        TaskInterceptor earlier = kept.get();
        return earlier == null ? bind(task) : earlier.intercept(task);
    }

    /** The submitter only completed the stage's source, and may be another user than the one who attached it. */
    private Task withoutIdentity(Task task) {
        Accessors current = accessors();
        @Nullable Object[] values = current.captureWithoutIdentity();
        return () -> current.run(task, values);
    }

    private StageContext captureForStage() {
        Accessors current = accessors();
        @Nullable Object[] values = current.capture();
        return new StageContext() {
            @Override
            public <T extends @Nullable Object> T call(Supplier<T> function) {
                return current.call(function, values);
            }
        };
    }

    /** Still resets the values, or one task's user could become the next one's. */
    private Task withNoContext(Task task) {
        Accessors current = accessors();
        return () -> current.run(task, current.noValues());
    }

    private Accessors accessors() {
        Accessors current = accessors;
        return current.match(registry.getThreadLocalAccessors()) ? current : readRegistryAgain();
    }

    private synchronized Accessors readRegistryAgain() {
        accessors = new Accessors(accessors.own(), registry.getThreadLocalAccessors());
        return accessors;
    }

    private void add(int position, ThreadLocalAccessor<?> accessor) {
        List<ThreadLocalAccessor<?>> own = new ArrayList<>(accessors.own());
        own.add(position, accessor);
        accessors = new Accessors(own, registry.getThreadLocalAccessors());
    }
}
