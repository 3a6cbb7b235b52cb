package io.workerpool.spring.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.workerpool.spring.contract.DurableMethod;
import io.workerpool.spring.contract.StoredCalls;
import io.workerpool.spring.contract.StoredCalls.Figures;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** The meters of each durable method. The gauges count the whole table, so every instance shows the same. */
final class DurableMeters implements MeterBinder {

    private final StoredCalls calls;

    DurableMeters(StoredCalls calls) {
        this.calls = calls;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        calls.forEachMethod(method -> register(method, registry));
    }

    private void register(DurableMethod method, MeterRegistry registry) {
        Tags tags = Tags.of("name", method.pool().name(), "durable", method.storedName());
        Function<ToDoubleFunction<Figures>, Supplier<Number>> reading = figure ->
                () -> calls.figuresOf(method).map(figure::applyAsDouble).orElse(Double.NaN);
        List<Meter> meters = List.of(
                Gauge.builder("pool.durable.backlog", reading.apply(Figures::backlog))
                        .description("Stored calls that wait, run or await a retry")
                        .tags(tags)
                        .register(registry),
                Gauge.builder("pool.durable.oldest", reading.apply(Figures::oldestSeconds))
                        .description("How long the first waiting call has been due")
                        .baseUnit("seconds")
                        .tags(tags)
                        .register(registry),
                Gauge.builder("pool.durable.failed", reading.apply(Figures::failed))
                        .description("Stored calls that have failed for good, and are kept")
                        .tags(tags)
                        .register(registry),
                FunctionCounter.builder("pool.durable.retried", method, calls::retriesOf)
                        .description("Failed attempts that this instance made due again")
                        .tags(tags)
                        .register(registry));
        method.pool().onTermination(() -> meters.forEach(registry::remove));
    }
}
