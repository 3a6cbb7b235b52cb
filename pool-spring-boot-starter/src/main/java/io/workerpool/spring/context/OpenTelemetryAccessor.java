package io.workerpool.spring.context;

import io.micrometer.context.ThreadLocalAccessor;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import org.jspecify.annotations.Nullable;

/** Carries OpenTelemetry's context, which its Java agent does only for the executors that it knows. */
@SuppressWarnings("MustBeClosedChecker") // A scope spans two of an accessor's methods.
final class OpenTelemetryAccessor implements ThreadLocalAccessor<Context>, StageAccessor<Context> {

    private static final ThreadLocal<@Nullable Scope> OPEN_SCOPE = new ThreadLocal<>();

    @Override
    public Object key() {
        return Context.class.getName();
    }

    @Override
    public @Nullable Context getValue() {
        Context current = Context.current();
        return current.equals(Context.root()) ? null : current;
    }

    @Override
    public void setValue(Context context) {
        OPEN_SCOPE.set(context.makeCurrent());
    }

    @Override
    public void setValue() {
        Scope scope = OPEN_SCOPE.get();
        if (scope != null) {
            OPEN_SCOPE.remove();
            scope.close();
        }
        // OpenTelemetry ignores that close if the task has left a scope of its own open.
        if (getValue() != null) {
            // Never closed, since that would bring the task's context back.
            Context.root().makeCurrent();
        }
    }

    @Override
    public Runnable replace(@Nullable Context context) {
        Scope scope = (context == null ? Context.root() : context).makeCurrent();
        return scope::close;
    }
}
