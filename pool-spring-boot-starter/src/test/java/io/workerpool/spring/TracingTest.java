package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import brave.Tracing;
import io.micrometer.context.ContextRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.workerpool.Pool;
import io.workerpool.spring.AnnotationTest.Calls;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.RequestAttributesThreadLocalAccessor;
import org.springframework.web.context.request.RequestContextHolder;

/** A web application with Micrometer Tracing on Brave. */
class TracingTest {

    static class Bridge {
        @Bean
        Tracing tracing() {
            return Tracing.newBuilder().build();
        }

        @Bean
        Tracer tracer(Tracing tracing) {
            return new BraveTracer(tracing.tracer(), new BraveCurrentTraceContext(tracing.currentTraceContext()));
        }

        @Bean
        DefaultTracingObservationHandler spans(Tracer tracer) {
            return new DefaultTracingObservationHandler(tracer);
        }
    }

    @RestController
    static class Shop {
        final Gate gate = new Gate();
        final CompletableFuture<String> seen = new CompletableFuture<>();
        private final Calls calls;
        private final Tracer tracer;

        Shop(Calls calls, Tracer tracer) {
            this.calls = calls;
            this.tracer = tracer;
        }

        @GetMapping("/order")
        String order() throws Exception {
            try (var unused = MDC.putCloseable("order", "42")) {
                calls.run(() -> {
                    gate.pass();
                    return seen.complete(MDC.get("order") + " "
                            + LocaleContextHolder.getLocale().toLanguageTag() + " "
                            + RequestContextHolder.getRequestAttributes() + " " + spanOf(tracer));
                });
            }
            return spanOf(tracer);
        }
    }

    private static ConfigurableApplicationContext context;
    private static Tracer tracer;
    private static Pool pool;

    @BeforeAll
    static void start() {
        // As an application does that wants the request in its reactive code.
        ContextRegistry.getInstance().registerThreadLocalAccessor(new RequestAttributesThreadLocalAccessor());
        context = App.fullyConfigured(Bridge.class, Shop.class, Calls.class)
                .with("pool.defaults.capacity=1")
                .withWebServer()
                .start();
        tracer = context.getBean(Tracer.class);
        pool = context.getBean(Pool.class);
    }

    @AfterAll
    static void stop() {
        ContextRegistry.getInstance().removeThreadLocalAccessor(RequestAttributesThreadLocalAccessor.KEY);
        context.close();
    }

    private static String spanOf(Tracer tracer) {
        Span span = tracer.currentSpan();
        return span == null
                ? "none"
                : span.context().traceId() + "/" + span.context().spanId();
    }

    @Test
    void aTaskThatOutlivesItsRequestHasItsMdcLocaleAndTraceButNotTheRequest() throws Exception {
        Shop shop = context.getBean(Shop.class);
        try (Gate gate = shop.gate) {
            String span = App.get(context, "/order");
            gate.open();

            assertThat(span).contains("/");
            String trace = span.substring(0, span.indexOf('/'));
            assertThat(shop.seen.get())
                    .startsWith("42 de-CH null " + trace + "/")
                    .doesNotEndWith(span);
            assertThat(pool.submit(() -> spanOf(tracer)).get()).isEqualTo("none");
        }
    }

    @Test
    void aSpanStartedOnTheTracerGoesAlongInsideAnObservationOrNot() {
        Runnable check = () -> {
            try (var unused = tracer.withSpan(tracer.nextSpan().start())) {
                assertThat(pool.submit(() -> spanOf(tracer)).join())
                        .contains("/")
                        .isEqualTo(spanOf(tracer));
            }
        };
        check.run();
        Observation.createNotStarted("outer", context.getBean(ObservationRegistry.class))
                .observe(check);
    }

    @Test
    void scopesThatATaskLeavesOpenDoNotReachTheNext() {
        ObservationRegistry registry = context.getBean(ObservationRegistry.class);
        pool.submitTask(() -> {
                    tracer.withSpan(tracer.nextSpan().start());
                    Observation.start("first", registry).openScope();
                    Observation.start("second", registry).openScope();
                })
                .join();

        assertThat(pool.submit(() -> registry.getCurrentObservation() + " " + spanOf(tracer))
                        .join())
                .isEqualTo("null none");
    }
}
