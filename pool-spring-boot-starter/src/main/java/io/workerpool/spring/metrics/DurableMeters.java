package io.workerpool.spring.metrics;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.workerpool.spring.contract.StoredCalls;
import io.workerpool.spring.contract.StoredCalls.Figures;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;

/** The gauges of each durable method. They count the whole table, so every instance shows the same. */
final class DurableMeters implements MeterBinder {

    private final ObjectProvider<StoredCalls> stores;

    DurableMeters(ObjectProvider<StoredCalls> stores) {
        this.stores = stores;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        stores.ifAvailable(calls -> calls.forEachMethod(method -> {
            Function<ToDoubleFunction<Figures>, Supplier<Number>> reading = figure ->
                    () -> calls.figuresOf(method).map(figure::applyAsDouble).orElse(Double.NaN);
            Stream.of(
                            Gauge.builder("pool.durable.backlog", reading.apply(Figures::backlog))
                                    .description("Stored calls that wait, run or await a retry"),
                            Gauge.builder("pool.durable.oldest", reading.apply(Figures::oldestSeconds))
                                    .description("How long the first waiting call has been due")
                                    .baseUnit("seconds"),
                            Gauge.builder("pool.durable.failed", reading.apply(Figures::failed))
                                    .description("Stored calls that have failed for good, and are kept"))
                    .map(gauge -> gauge.tags("name", method.pool().name(), "durable", method.storedName())
                            .register(registry))
                    .forEach(gauge -> method.pool().onTermination(() -> registry.remove(gauge)));
        }));
    }
}
