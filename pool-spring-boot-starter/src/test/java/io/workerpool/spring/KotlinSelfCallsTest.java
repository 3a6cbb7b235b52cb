package io.workerpool.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.ObjectProvider;

/** Self-calls in classes that Kotlin has compiled, with its present defaults and with those of Kotlin 1. */
class KotlinSelfCallsTest {

    private static final Path SOURCE = Path.of("src/test/resources/kotlin/Beans.kt");
    private static final List<URLClassLoader> COMPILED = new ArrayList<>();

    @BeforeAll
    @Timeout(300)
    static void compileBothWays(@TempDir Path folder) throws Exception {
        COMPILED.add(compile(folder.resolve("new")));
        COMPILED.add(compile(folder.resolve("old"), "-Xlambdas=class", "-jvm-default=disable"));
    }

    @AfterAll
    static void closeLoaders() throws Exception {
        for (URLClassLoader loader : COMPILED) {
            loader.close();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DefaultArgument",
                "Lambda",
                "Sam",
                "Reference",
                "Inlined",
                "ObjectExpression",
                "Suspending",
                "SuspendingLambda",
                "Extension",
                "WithCompanion",
                "InterfaceDefault",
                "CallsDefault",
                "CallsGenericDefault"
            })
    void aSelfCallIsNamedByItsLine(String bean) throws Exception {
        for (ClassLoader loader : COMPILED) {
            assertThat(app(loader, bean).failure())
                    .containsOnlyOnce(bean + ".send(String) is called by its own bean")
                    .contains(".call", "(Beans.kt:" + SelfCallsTest.markedLine(SOURCE, bean) + ")");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ThroughProxy",
                "SamePool",
                "InheritsDefault",
                "SuperFromOverride",
                "InheritsGenericDefault",
                "CallsGenericParameter"
            })
    void generatedMethodsRaiseNoFalseAlarm(String bean) throws Exception {
        for (ClassLoader loader : COMPILED) {
            try (var context = app(loader, bean).start()) {
                var sender = (Future<?>) context.getBean(Supplier.class).get();

                assertThat(sender.get(10, SECONDS)).isNotNull().isNotSameAs(Thread.currentThread());
            }
        }
    }

    private static App app(ClassLoader loader, String bean) throws ClassNotFoundException {
        return App.of(loader.loadClass("beans." + bean)).withInitializer(context -> context.setClassLoader(loader));
    }

    private static URLClassLoader compile(Path classes, String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                "target/kotlin-compiler" + File.separator + "*",
                "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler",
                "-no-stdlib",
                "-no-reflect",
                "-jvm-target=17",
                "-cp",
                String.join(
                        File.pathSeparator,
                        locationOf(kotlin.Unit.class),
                        locationOf(PooledAsync.class),
                        locationOf(io.workerpool.Priority.class),
                        locationOf(ObjectProvider.class)),
                "-d",
                classes.toString(),
                SOURCE.toString()));
        command.addAll(List.of(options));
        Path log = Files.createDirectories(classes).resolve("output");
        Process compiler = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            int status = compiler.waitFor();
            assertThat(status).as(Files.readString(log)).isZero();
        } finally {
            compiler.destroyForcibly();
        }
        return new URLClassLoader(new URL[] {classes.toUri().toURL()}, KotlinSelfCallsTest.class.getClassLoader());
    }

    private static String locationOf(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }
}
