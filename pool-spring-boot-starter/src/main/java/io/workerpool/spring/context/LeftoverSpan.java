package io.workerpool.spring.context;

import io.micrometer.context.ThreadLocalAccessor;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import org.jspecify.annotations.Nullable;

/** Carries nothing, and takes away a span whose scope a task left open. Micrometer's accessor does not. */
final class LeftoverSpan implements ThreadLocalAccessor<Span>, StageAccessor<Span> {

    private final Tracer tracer;

    LeftoverSpan(Tracer tracer) {
        this.tracer = tracer;
    }

    @Override
    public Object key() {
        return LeftoverSpan.class;
    }

    @Override
    public @Nullable Span getValue() {
        return null;
    }

    @Override
    public void setValue(Span span) {
        throw new UnsupportedOperationException("No span is taken, so none is set");
    }

    @Override
    public void setValue() {
        if (tracer.currentSpan() != null) {
            // Never closed, since that would bring the span back.
            tracer.withSpan(null);
        }
    }

    /** A span on a stage's thread is that thread's own, not a leftover. */
    @Override
    public Runnable replace(@Nullable Span span) {
        return () -> {};
    }
}
