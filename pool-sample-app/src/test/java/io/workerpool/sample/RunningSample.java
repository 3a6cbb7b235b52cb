package io.workerpool.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The packaged jar, running in a JVM of its own on a free loopback port. Its database is under its directory. */
final class RunningSample {

    /** Reached only when something is broken, however busy the machine. */
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path log;
    private final Process process;

    RunningSample(Path directory, String... arguments) throws IOException {
        this(directory, false, arguments);
    }

    /** Starts from the code that Spring AOT generated during the build. */
    static RunningSample aheadOfTime(Path directory, String... arguments) throws IOException {
        return new RunningSample(directory, true, arguments);
    }

    private RunningSample(Path directory, boolean aheadOfTime, String[] arguments) throws IOException {
        log = Files.createTempFile(directory, "output", ".log");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        // The heap is too small for a large image decoded whole.
        List<String> command = new ArrayList<>(List.of(
                java,
                "-Xmx96m",
                "-XX:TieredStopAtLevel=1",
                "-Dspring.aot.enabled=" + aheadOfTime,
                "-jar",
                System.getProperty("sample.jar"),
                "--sample.archive=" + directory.resolve("archive"),
                "--server.port=0"));
        command.addAll(List.of(arguments));
        process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** Waits until the output has {@code text}, and returns all of it. */
    String awaitOutput(String text) throws IOException {
        await().atMost(PATIENCE).until(() -> output().contains(text) || !process.isAlive());
        if (!process.isAlive()) {
            throw new AssertionError("The sample ended:\n" + output());
        }
        return output();
    }

    /** Waits until the start is over, and returns the address that the sample printed. */
    URI awaitHomePage() throws IOException {
        return Pattern.compile("watch it live, at (\\S+)")
                .matcher(awaitOutput("watch it live, at "))
                .results()
                .map(match -> URI.create(match.group(1)))
                .findFirst()
                .orElseThrow();
    }

    void stop() throws InterruptedException {
        process.destroy();
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            process.destroyForcibly();
            throw new AssertionError("The sample did not stop");
        }
    }

    /** On Unix this is {@code kill -9}. */
    void kill() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }

    /** Waits until the start has failed, and returns the output. */
    String awaitFailure() throws IOException {
        await().atMost(PATIENCE).until(() -> !process.isAlive() || output().contains("Started SampleApplication"));
        if (process.isAlive() || process.exitValue() == 0) {
            throw new AssertionError("The sample started:\n" + output());
        }
        return output();
    }

    private String output() throws IOException {
        // Not readString, which fails on a character that is half written.
        return new String(Files.readAllBytes(log), UTF_8);
    }
}
