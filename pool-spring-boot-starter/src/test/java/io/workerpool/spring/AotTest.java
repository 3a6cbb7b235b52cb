package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplicationAotProcessor;

@Timeout(300)
class AotTest {

    @TempDir
    private Path folder;

    @Test
    void settingsAreReadOnlyAtRunTimeAndOwnPoolsCloseAsTheirBeansSay() throws Exception {
        String program = AotProgram.class.getName();
        java(
                SpringApplicationAotProcessor.class.getName(),
                program,
                "sources",
                "resources",
                "classes",
                "io.workerpool",
                "program",
                "--pool.instances.early.capacity=${known.only.at.run.time}");
        List<String> javac = new ArrayList<>(List.of(
                "-proc:none",
                "-cp",
                classPath(),
                "-d",
                folder.resolve("classes").toString()));
        try (Stream<Path> sources = Files.walk(folder.resolve("sources"))) {
            sources.filter(Files::isRegularFile).map(Path::toString).forEach(javac::add);
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac.toArray(String[]::new)))
                .isZero();

        assertThat(java(
                        "-Dspring.aot.enabled=true",
                        "-Xlog:class+load:file=loaded",
                        program,
                        "--pool.instances.late.capacity=1",
                        "--pool.defaults.shutdown-timeout=10ms"))
                .contains("Ended: true", "own is closed", "late is closed", "borrowed is open")
                .doesNotContain("early is");
        assertThat(Files.readAllLines(folder.resolve("loaded")))
                .as("the search for self-calls is not repeated at run time")
                .anyMatch(line -> line.contains("AotProgram$Mail"))
                .noneMatch(line -> line.contains(" org.objectweb.asm"));
    }

    private String classPath() {
        return folder.resolve("classes") + File.pathSeparator + System.getProperty("java.class.path");
    }

    private String java(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath()));
        command.addAll(List.of(arguments));
        Path log = folder.resolve("output");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean exited = process.waitFor(100, TimeUnit.SECONDS);
            String output = Files.readString(log);
            assertThat(exited && process.exitValue() == 0).as(output).isTrue();
            return output;
        } finally {
            process.destroyForcibly();
        }
    }
}
