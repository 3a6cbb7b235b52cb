package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.proxies;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.resource;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.workerpool.PoolStats;
import io.workerpool.spring.advice.PooledAsyncAutoConfiguration;
import io.workerpool.spring.config.PoolAutoConfiguration;
import io.workerpool.spring.contract.StoredCalls;
import io.workerpool.spring.contract.WaitTimes;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aot.hint.ExecutableHint;
import org.springframework.aot.hint.FieldHint;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.TypeHint;
import org.springframework.aot.hint.TypeReference;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.context.aot.ContextAotProcessor;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The hints that Spring's own AOT pass collects for an application with the starter. */
class HintsTest {

    record Customer(String id) {}

    record Order(Customer customer) {}

    record Line(String text) {}

    static class Document {
        public int revision;
    }

    static class Invoice extends Document {}

    record Unread(String text) {}

    static class Orders {
        @PooledAsync(key = "#p0.customer.id")
        public void place(Order order) {}

        @PooledAsync(durable = "print")
        public void print(Invoice invoice, List<Line> lines) {}

        @PooledAsync
        public void note(Unread unread) {}
    }

    interface Mailer {
        @PooledAsync
        void send();
    }

    static class SmtpMailer implements Mailer {
        @Override
        public void send() {}
    }

    private static RuntimeHints hints;

    @BeforeAll
    static void collectHints(@TempDir Path folder) {
        hints = processAheadOfTime(folder, Orders.class, SmtpMailer.class);
    }

    private static RuntimeHints processAheadOfTime(Path folder, Class<?>... beans) {
        var written = new AtomicReference<RuntimeHints>();
        var settings = AbstractAotProcessor.Settings.builder()
                .sourceOutput(folder.resolve("sources"))
                .resourceOutput(folder.resolve("resources"))
                .classOutput(folder.resolve("classes"))
                .groupId("io.workerpool")
                .artifactId("hints")
                .build();
        new ContextAotProcessor(HintsTest.class, settings) {
            @Override
            protected GenericApplicationContext prepareApplicationContext(Class<?> application) {
                var context = new AnnotationConfigApplicationContext();
                context.register(PoolAutoConfiguration.class, PooledAsyncAutoConfiguration.class);
                context.register(beans);
                return context;
            }

            @Override
            protected void writeHints(RuntimeHints collected) {
                written.set(collected);
            }
        }.process();
        return written.get();
    }

    @ParameterizedTest
    @ValueSource(classes = {SelfCallers.Lambda.class, SelfCallers.OtherPool.class, SelfCallers.WithLookup.class})
    void aSelfCallStopsTheBuild(Class<?> bean, @TempDir Path folder) {
        assertThatThrownBy(() -> processAheadOfTime(folder, bean))
                .hasStackTraceContaining("is called by its own bean at " + bean.getName() + ".call(SelfCallers.java:");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "io/workerpool/spring/endpoint/live/index.html", "io/workerpool/spring/endpoint/live/live.js",
                "io/workerpool/spring/endpoint/live/charts.js", "io/workerpool/spring/endpoint/live/live.css",
                "io/workerpool/spring/endpoint/live/uplot/uPlot.iife.min.js",
                        "io/workerpool/spring/endpoint/live/uplot/uPlot.min.css",
                "io/workerpool/spring/durable/postgresql.sql", "io/workerpool/spring/durable/hsqldb.sql"
            })
    void thePagesFilesAndTheScriptsAreKept(String path) {
        assertThat(new ClassPathResource(path).exists()).isTrue();
        assertThat(resource().forResource(path)).accepts(hints);
    }

    @Test
    void aKeyCanFollowItsParametersPropertiesAndCallItsMethods() {
        assertThat(reflection().onType(Order.class).withMemberCategory(MemberCategory.INVOKE_PUBLIC_METHODS))
                .accepts(hints);
        assertThat(methodsOf(Customer.class.getName())).contains("id");
    }

    @Test
    void aDurableMethodCanBeCalledAndItsArgumentsStored() {
        assertThat(methodsOf(Orders.class.getName())).contains("print");
        assertThat(methodsOf(Line.class.getName())).contains("text");
        assertThat(hintOf(Document.class.getName()).fields().map(FieldHint::getName))
                .contains("revision");
    }

    @Test
    void theSamplesThatTellSecurityChecksApartCanBeRead() {
        assertThat(methodsOf("io.workerpool.spring.advice.SecuredSamples")).contains("checkedBefore", "checkedAfter");
    }

    @Test
    void anArgumentThatIsOnlyPassedOnNeedsNoReflection() {
        assertThat(reflection().onType(Unread.class)).rejects(hints);
    }

    @Test
    void aBeanCanBeProxiedThroughItsInterface() {
        assertThat(proxies().forInterfaces(AopProxyUtils.completeJdkProxyInterfaces(Mailer.class)))
                .accepts(hints);
    }

    @ParameterizedTest
    @ValueSource(
            classes = {PoolStats.class, WaitTimes.Total.class, StoredCalls.Figures.class, StoredCalls.FailedCall.class})
    void theEndpointsRecordsCanBeWritten(Class<?> type) {
        assertThat(methodsOf(type.getName())).contains(type.getRecordComponents()[0].getName());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "org.slf4j.MDC",
                "org.springframework.security.core.context.SecurityContextHolder",
                "com.fasterxml.jackson.databind.ObjectMapper",
                "tools.jackson.databind.ObjectMapper"
            })
    void optionalLibrariesCanBeFoundByName(String type) {
        assumeTrue(ClassUtils.isPresent(type, null), "Boot 3.5 comes without Jackson 3");
        assertThat(reflection().onType(TypeReference.of(type))).accepts(hints);
    }

    @ParameterizedTest
    @CsvSource({
        "java.lang.Thread, ofVirtual",
        "java.lang.Thread, isVirtual",
        "java.lang.Thread$Builder, factory",
        "java.lang.Thread$Builder, inheritInheritableThreadLocals"
    })
    void methodsThatAreCalledByNameAreKept(String type, String method) {
        assertThat(methodsOf(type)).contains(method);
    }

    @Test
    void theCoreHasAHintedFieldForEachFieldUpdater() throws Exception {
        long lookUps = 0;
        long hinted = 0;
        for (JavaClass type : new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("io.workerpool.internal")) {
            lookUps += type.getMethodCallsFromSelf().stream()
                    .filter(call -> call.getName().equals("newUpdater"))
                    .count();
            // An anonymous class has no name that a hint could use.
            TypeHint hint = type.getFields().isEmpty() || type.isAnonymousClass()
                    ? null
                    : hints.reflection().getTypeHint(type.reflect());
            if (hint != null) {
                hinted += hint.fields()
                        .filter(field -> ReflectionUtils.findField(type.reflect(), field.getName()) != null)
                        .count();
            }
        }
        assertThat(hinted).as("fields in CoreHints").isPositive().isEqualTo(lookUps);
    }

    private static Stream<String> methodsOf(String type) {
        return hintOf(type).methods().map(ExecutableHint::getName);
    }

    private static TypeHint hintOf(String type) {
        assertThat(reflection().onType(TypeReference.of(type))).as(type).accepts(hints);
        return hints.reflection().getTypeHint(TypeReference.of(type));
    }
}
