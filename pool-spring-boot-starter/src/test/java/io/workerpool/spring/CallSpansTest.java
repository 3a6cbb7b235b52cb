package io.workerpool.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import brave.Tracing;
import brave.context.slf4j.MDCScopeDecorator;
import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.ThreadLocalCurrentTraceContext;
import brave.propagation.TraceContext;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import java.io.IOException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** The spans of annotated calls, as Brave reports them. */
@SuppressWarnings("FutureReturnValueIgnored") // Outcomes are read from the spans.
class CallSpansTest {

    static class Reported extends SpanHandler {
        // By id, because Brave begins an ended span again when a task carries it.
        final Set<String> begun = ConcurrentHashMap.newKeySet();
        final List<MutableSpan> ended = new CopyOnWriteArrayList<>();

        @Override
        public boolean begin(TraceContext context, MutableSpan span, TraceContext parent) {
            begun.add(context.spanIdString());
            return true;
        }

        @Override
        public boolean end(TraceContext context, MutableSpan span, Cause cause) {
            return ended.add(span);
        }
    }

    static class Bridge {
        @Bean
        Tracing tracing(Reported reported) {
            return Tracing.newBuilder()
                    .addSpanHandler(reported)
                    .currentTraceContext(ThreadLocalCurrentTraceContext.newBuilder()
                            .addScopeDecorator(MDCScopeDecorator.get())
                            .build())
                    .build();
        }

        @Bean
        Tracer tracer(Tracing tracing) {
            return new BraveTracer(tracing.tracer(), new BraveCurrentTraceContext(tracing.currentTraceContext()));
        }
    }

    @PooledAsync("mail")
    static class Mailer {
        public CompletableFuture<String> send(Callable<CompletableFuture<String>> body) throws Exception {
            return body.call();
        }

        @PooledAsync(value = "mail", attempts = 3)
        public void insist(Exception failure) throws Exception {
            throw failure;
        }

        @PooledAsync(value = "mail", afterCommit = true)
        public void afterCommit() {}

        @PooledAsync(value = "mail", afterCommit = true)
        public CompletableFuture<String> futureAfterCommit() {
            return completedFuture("sent");
        }

        @PooledAsync("bare")
        public void withoutContext() {}
    }

    static class Witness implements PooledFailureHandler {
        volatile String spanId = "";

        @Override
        public void handle(Throwable failure, Method method, Object[] arguments) {
            spanId = MDC.get("spanId");
        }
    }

    private static ConfigurableApplicationContext context;
    private static Reported reported;
    private static Tracer tracer;
    private static Mailer mailer;
    private static Pools pools;

    @BeforeAll
    static void start() {
        context = App.of(Reported.class, Bridge.class, Mailer.class, Witness.class)
                .with("pool.instances.mail.retry.delay=1ms", "pool.instances.bare.propagate-context=false")
                .start();
        reported = context.getBean(Reported.class);
        tracer = context.getBean(Tracer.class);
        mailer = context.getBean(Mailer.class);
        pools = context.getBean(Pools.class);
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    @AfterEach
    void everySpanHasEnded() throws InterruptedException {
        spans();
        reported.ended.forEach(span -> reported.begun.remove(span.id()));
        reported.ended.clear();
        assertThat(reported.begun).isEmpty();
    }

    private static List<MutableSpan> spans() throws InterruptedException {
        assertThat(pools.awaitIdle(Duration.ofSeconds(30))).isTrue();
        return reported.ended.stream()
                .filter(span -> span.tag("pool.name") != null)
                .toList();
    }

    /** Runs the calls in a span, and returns its id. */
    private static String inSpan(Runnable calls) {
        Span caller = tracer.nextSpan().start();
        try (var unused = tracer.withSpan(caller)) {
            calls.run();
        } finally {
            caller.end();
        }
        return caller.context().spanId();
    }

    @Test
    void aCallIsAChildOfItsCallerAndTheParentOfWhatItObserves() throws Exception {
        ObservationRegistry registry = ObservationRegistry.create();
        registry.observationConfig().observationHandler(new DefaultTracingObservationHandler(tracer));
        Observation request = Observation.start("request", registry);
        String callerId;
        String loggedId;
        try (var unused = request.openScope()) {
            callerId = MDC.get("spanId");
            loggedId = mailer.send(() -> {
                        Observation.start("query", registry).stop();
                        return completedFuture(MDC.get("spanId"));
                    })
                    .join();
        }
        request.stop();

        assertThat(spans()).singleElement().satisfies(span -> {
            assertThat(span.name()).isEqualTo(Mailer.class.getName() + ".send");
            assertThat(span.parentId()).isEqualTo(callerId);
            assertThat(span.id()).isEqualTo(loggedId);
            assertThat(span.tags()).containsEntry("pool.name", "mail").containsEntry("pool.method", span.name());
            assertThat(span.error()).isNull();
        });
        assertThat(reported.ended)
                .filteredOn(span -> "query".equals(span.name()))
                .extracting(MutableSpan::parentId)
                .containsExactly(loggedId);
    }

    @Test
    void aCallWithNoCallersSpanIsARootThatTellsItsWait() throws Exception {
        pools.get("mail").pause();
        mailer.send(() -> completedFuture("sent"));
        long paused = System.nanoTime();
        pools.get("mail").awaitIdle(Duration.ofMillis(20));
        double leastWait = Duration.ofNanos(System.nanoTime() - paused).toMillis();
        pools.get("mail").resume();

        assertThat(spans()).singleElement().satisfies(span -> {
            assertThat(span.parentId()).isNull();
            assertThat(Double.valueOf(span.tag("pool.wait.ms"))).isGreaterThanOrEqualTo(leastWait);
        });
    }

    @Test
    void aFutureThatIsReturnedFailedMarksTheSpan() throws Exception {
        IOException failure = new IOException("no route");
        mailer.send(() -> CompletableFuture.<String>failedFuture(failure).thenApply(String::strip));

        assertThat(spans()).extracting(MutableSpan::error).containsExactly(failure);
    }

    @Test
    void retriesStayInOneTraceAndTheFailureIsReportedInTheLastSpan() throws Exception {
        IOException failure = new IOException("no route");
        mailer.insist(failure);

        List<MutableSpan> spans = spans();
        assertThat(spans).extracting(span -> span.tag("pool.attempt")).containsExactly("1", "2", "3");
        assertThat(spans).extracting(span -> span.tag("pool.wait.ms") != null).containsExactly(true, false, false);
        assertThat(spans).extracting(MutableSpan::error).containsOnly(failure);
        assertThat(spans)
                .extracting(MutableSpan::traceId)
                .containsOnly(spans.get(0).traceId());
        assertThat(context.getBean(Witness.class).spanId).isEqualTo(spans.get(2).id());
    }

    @Test
    void eachAttemptIsAChildOfTheCaller() throws Exception {
        Span caller = tracer.nextSpan().start();
        try (var unused = tracer.withSpan(caller)) {
            mailer.insist(new IOException());
        }
        caller.end();

        assertThat(spans())
                .hasSize(3)
                .extracting(MutableSpan::parentId)
                .containsOnly(caller.context().spanId());
    }

    @Test
    void aCallAfterTheCommitIsAChildOfTheSpanThatMadeIt() throws Exception {
        var transaction =
                new TransactionTemplate(new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));
        String callerId = transaction.execute(status -> inSpan(() -> {
            mailer.afterCommit();
            mailer.futureAfterCommit();
        }));

        assertThat(spans()).extracting(MutableSpan::parentId).containsExactly(callerId, callerId);
    }

    @Test
    void aPoolThatCarriesNoContextStartsANewTrace() throws Exception {
        inSpan(mailer::withoutContext);

        assertThat(spans()).singleElement().extracting(MutableSpan::parentId).isNull();
    }

    @Test
    void aCallThatNeverStartsHasNoSpan() throws Exception {
        pools.get("mail").pause();
        mailer.send(() -> completedFuture("sent")).cancel(false);
        pools.get("mail").resume();

        assertThat(spans()).isEmpty();
    }
}
