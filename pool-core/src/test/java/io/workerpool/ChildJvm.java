package io.workerpool;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** How a program ended in a JVM of its own, with a limited heap. */
record ChildJvm(int exitCode, List<String> output) {

    static ChildJvm run(Class<?> program, String... arguments) throws IOException, InterruptedException {
        return run(32, program, arguments);
    }

    static ChildJvm run(int heapMegabytes, Class<?> program, String... arguments)
            throws IOException, InterruptedException {
        return run(List.of("-Xmx" + heapMegabytes + "m"), program, arguments);
    }

    static ChildJvm run(List<String> options, Class<?> program, String... arguments)
            throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                // Otherwise a full collection may leave dead objects in place, and count them as used.
                "-XX:MarkSweepAlwaysCompactCount=1",
                "-XX:+ExitOnOutOfMemoryError",
                // Ten million cancellations would otherwise spend their time on stack traces.
                "-XX:-StackTraceInThrowable",
                "-cp",
                locationOf(Pool.class) + File.pathSeparator + locationOf(program),
                program.getName());
        // After the defaults, so that they can be overridden.
        command.command().addAll(command.command().indexOf("-cp"), options);
        command.command().addAll(List.of(arguments));
        Path output = Files.createTempFile("child-jvm", ".txt");
        Process process = command.redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            assertThat(process.waitFor(100, SECONDS))
                    .as("%s exits", program.getSimpleName())
                    .isTrue();
            return new ChildJvm(process.exitValue(), Files.readAllLines(output));
        } finally {
            process.destroyForcibly();
            Files.delete(output);
        }
    }

    static Path locationOf(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException notAFile) {
            throw new IllegalStateException(notAFile);
        }
    }
}
