package io.workerpool.spring;

import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.workerpool.Pool;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** Prints the trace that each task sees on the one worker. {@link OpenTelemetryTest} runs it under the Java agent. */
@EnableAutoConfiguration
class AgentProgram {

    @PooledAsync
    CompletableFuture<String> look() {
        return CompletableFuture.completedFuture(current());
    }

    @SuppressWarnings({"try", "MustBeClosedChecker"}) // One scope is left open on purpose.
    public static void main(String[] arguments) {
        try (var context = SpringApplication.run(AgentProgram.class, "--pool.defaults.capacity=1")) {
            AgentProgram program = context.getBean(AgentProgram.class);
            Pool pool = context.getBean(Pool.class);
            Tracer tracer = GlobalOpenTelemetry.getTracer("test");
            Context traced = Context.root()
                    .with(tracer.spanBuilder("request").startSpan())
                    .with(Baggage.builder().put("tenant", "acme").build());
            try (Scope scope = traced.makeCurrent()) {
                System.out.println("caller: " + current());
                System.out.println("method: " + program.look().join());
                System.out.println("task: " + pool.submit(AgentProgram::current).join());
                pool.submit(() -> tracer.spanBuilder("leak").startSpan().makeCurrent())
                        .join();
            }
            System.out.println("next: " + program.look().join());
        }
    }

    private static String current() {
        var span = Span.current().getSpanContext();
        return (span.isValid() ? span.getTraceId() + "-" + span.getSpanId() : "none") + " "
                + Baggage.current().getEntryValue("tenant");
    }
}
