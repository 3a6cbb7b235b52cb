package io.workerpool.spring.context;

import io.micrometer.context.ThreadLocalAccessor;
import io.workerpool.Task;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * The accessors in force at one moment, and the steps that move their values. Values sit in an array, by position.
 *
 * <p>The starter's own accessors come first. Their {@code restore()} is cheap and safe with no value set, so it is
 * called without looking. The application's come from the global registry, which is only ever read: adding to it would
 * change what Reactor and every other user of that registry carry. Either of their {@code setValue} methods may open a
 * scope, which {@code restore()} closes.
 */
final class Accessors {

    private static final Log LOG = LogFactory.getLog("io.workerpool");

    /** Stands where a task has no value but its worker has one, as always with a thread local's initial value. */
    private static final Object HIDDEN = new Object();

    private final List<ThreadLocalAccessor<?>> own;
    private final Object[] registered;
    private final ThreadLocalAccessor<Object>[] all;
    private final int ownCount;
    private final @Nullable Object[] noValues;

    @SuppressWarnings("unchecked") // An accessor is only given values that it returned.
    Accessors(List<ThreadLocalAccessor<?>> own, List<ThreadLocalAccessor<?>> registry) {
        List<ThreadLocalAccessor<?>> snapshot = List.copyOf(registry);
        List<Object> ownKeys = own.stream().map(ThreadLocalAccessor::key).toList();
        this.own = List.copyOf(own);
        this.ownCount = own.size();
        this.registered = snapshot.toArray();
        this.all = Stream.concat(own.stream(), snapshot.stream().filter(accessor -> !ownKeys.contains(accessor.key())))
                .toArray(ThreadLocalAccessor[]::new);
        this.noValues = new Object[all.length];
    }

    List<ThreadLocalAccessor<?>> own() {
        return own;
    }

    /** Returns false once the registry has changed. It announces no change, so each submission has to look. */
    boolean match(List<ThreadLocalAccessor<?>> registry) {
        // One copy costs less than the three calls for each element through the list's wrappers.
        Object[] present = registry.toArray();
        boolean same = present.length == registered.length;
        for (int index = 0; same && index < present.length; index++) {
            same = present[index] == registered[index];
        }
        return same;
    }

    @Nullable
    Object[] noValues() {
        return noValues;
    }

    @Nullable
    Object[] capture() {
        @Nullable Object[] values = new Object[all.length];
        for (int index = 0; index < all.length; index++) {
            Object value = all[index].getValue();
            if (value != null && (index < ownCount || !LiveObjects.includes(value))) {
                values[index] = value;
            }
        }
        return values;
    }

    /** Runs the task with exactly these values, and leaves the thread with none. */
    void run(Task task, @Nullable Object[] captured) throws Exception {
        @Nullable Object[] values = withoutLeftovers(captured);
        int reached = 0;
        try {
            for (; reached < all.length; reached++) {
                Object value = values[reached];
                if (value == HIDDEN) {
                    all[reached].setValue();
                } else if (value != null) {
                    all[reached].setValue(value);
                }
            }
            task.run();
        } finally {
            for (int index = all.length - 1; index >= 0; index--) {
                reset(index, index < reached && values[index] != null);
            }
        }
    }

    /** Captures the MDC, locale and trace, but nothing that says who the user or the tenant is. */
    @Nullable
    Object[] captureWithoutIdentity() {
        @Nullable Object[] values = new Object[all.length];
        for (int index = 0; index < ownCount; index++) {
            if (!SecurityAccessor.class.isInstance(all[index])) {
                values[index] = all[index].getValue();
            }
        }
        return values;
    }

    /** Calls the function with exactly these values, and gives the thread its own back. */
    <T extends @Nullable Object> T call(Supplier<T> function, @Nullable Object[] captured) {
        Runnable[] undo = new Runnable[all.length];
        int reached = 0;
        try {
            for (; reached < all.length; reached++) {
                undo[reached] = replace(all[reached], captured[reached]);
            }
            return function.get();
        } finally {
            for (int index = reached - 1; index >= 0; index--) {
                try {
                    undo[index].run();
                } catch (Throwable failure) {
                    LOG.error("Accessor " + all[index].getClass().getName() + " could not restore its value", failure);
                }
            }
        }
    }

    @SuppressWarnings("unchecked") // An accessor is only given values that it returned.
    private static Runnable replace(ThreadLocalAccessor<Object> accessor, @Nullable Object value) {
        if (accessor instanceof StageAccessor<?> special) {
            return ((StageAccessor<Object>) special).replace(value);
        }
        Object previous = accessor.getValue();
        if (previous != null && LiveObjects.includes(previous)) {
            return () -> {};
        }
        if (value != null) {
            accessor.setValue(value);
        } else if (previous != null) {
            accessor.setValue();
        } else {
            // There is no scope of ours to close, but the stage may set a value.
            return () -> {
                if (accessor.getValue() != null) {
                    accessor.setValue();
                }
            };
        }
        return previous == null ? accessor::restore : () -> accessor.restore(previous);
    }

    /** The last task's callbacks ran on this thread after its values were reset, and may have set some. */
    private @Nullable Object[] withoutLeftovers(@Nullable Object[] captured) {
        @Nullable Object[] values = captured;
        for (int index = all.length - 1; index >= 0; index--) {
            if (captured[index] != null) {
                continue;
            }
            if (index < ownCount) {
                restore(index);
            } else if (all[index].getValue() != null) {
                // A copy, since other attempts and other tasks share the array.
                values = values.clone();
                values[index] = HIDDEN;
            }
        }
        return values;
    }

    /**
     * The cases are alike on purpose. The JIT inlines a call that always meets the same class, and each task makes up to
     * two of these for each of the starter's own accessors.
     */
    private void restore(int index) {
        switch (index) {
            case 0 -> all[0].restore();
            case 1 -> all[1].restore();
            case 2 -> all[2].restore();
            case 3 -> all[3].restore();
            default -> all[index].restore();
        }
    }

    private void reset(int index, boolean wasSet) {
        try {
            if (wasSet || index < ownCount) {
                restore(index);
            } else if (all[index].getValue() != null) {
                // The task's own value. There is no scope of ours to close.
                all[index].setValue();
            }
        } catch (Throwable failure) {
            // The task has its outcome already, and the other values must still go.
            LOG.error("Accessor " + all[index].getClass().getName() + " could not reset its value", failure);
        }
    }
}
