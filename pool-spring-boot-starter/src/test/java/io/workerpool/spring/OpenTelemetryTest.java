package io.workerpool.spring;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.workerpool.Pool;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(300)
class OpenTelemetryTest {

    private static final Path AGENT = Path.of("target", "agents", "opentelemetry-javaagent.jar");
    private static final String LIBRARIES = ConsoleTest.REQUIRED + "|context-propagation-.*";
    private static final ContextKey<String> TENANT = ContextKey.named("tenant");

    @TempDir
    Path folder;

    @Test
    void theAgentsTraceReachesTheTaskAndNoLaterOne() throws Exception {
        String output = runUnderAgent(AgentProgram.class, LIBRARIES + "|opentelemetry-.*");

        assertThat(output)
                .containsPattern("caller: (\\w{32}-\\w{16} acme)\\Rmethod: \\1\\Rtask: \\1\\Rnext: none null");
    }

    @Test
    void anApplicationWithoutTheApiRunsUnderTheAgent() throws Exception {
        assertThat(runUnderAgent(ConsoleProgram.class, LIBRARIES)).contains("finished on default-1 in ko");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void withNoAgentTheContextGoesWithATaskUnlessThatIsSwitchedOff(boolean propagate) throws Exception {
        try (var context =
                App.of().with("pool.defaults.propagate-context=" + propagate).start()) {
            Pool pool = context.getBean(Pool.class);

            String seen = Context.root()
                    .with(TENANT, "acme")
                    .wrap(() -> pool.submit(() -> Context.current().get(TENANT)).get())
                    .call();

            assertThat(seen).isEqualTo(propagate ? "acme" : null);
        }
    }

    private String runUnderAgent(Class<?> program, String libraries) throws Exception {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> new File(entry).getName().matches(libraries))
                .collect(joining(File.pathSeparator));
        Path log = folder.resolve("output");
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-javaagent:" + AGENT,
                // With no exporter and no detector of the host or its cloud, the agent opens no connection.
                "-Dotel.traces.exporter=none",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none",
                "-Dotel.java.enabled.resource.providers=io.opentelemetry.sdk.autoconfigure.EnvironmentResourceProvider",
                "-cp",
                classPath,
                program.getName(),
                "false");
        builder.environment().keySet().removeIf(variable -> variable.startsWith("OTEL_"));
        Process process =
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        try {
            boolean exited = process.waitFor(200, TimeUnit.SECONDS);
            String output = Files.readString(log);
            assertThat(exited && process.exitValue() == 0).as(output).isTrue();
            return output;
        } finally {
            process.destroyForcibly();
        }
    }
}
