package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real JVMs, with few optional libraries or none. */
class ConsoleTest {

    static final String REQUIRED = "classes|test-classes|pool-core-.*|commons-logging-.*"
            + "|(spring-(core|jcl|beans|aop|expression|context|boot|boot-autoconfigure)|micrometer-(commons|observation))-\\d.*";

    @TempDir
    Path folder;

    // Spring Security registers an accessor for Reactor, which is absent here.
    @Test
    void aProgramThatReturnsFromMainFinishesItsTaskAndExits() throws Exception {
        String output = run(
                ConsoleProgram.class, REQUIRED + "|context-propagation-.*|spring-security-(core|crypto)-.*", false, 0);
        long exitedAt = System.currentTimeMillis();

        assertThat(output).contains("finished on default-1 in ko");
        long endedAt = Long.parseLong(output.replaceFirst("(?s).*ended at (\\d+).*", "$1"));
        // The promise is two seconds. The rest is slack for a loaded host.
        assertThat(exitedAt - endedAt)
                .as("milliseconds from the task's end to the exit")
                .isLessThan(5_000);
    }

    @Test
    void withNoOptionalLibraryATaskRunsAndCanCallSystemExit() throws Exception {
        assertThat(run(ConsoleProgram.class, REQUIRED, true, 7))
                .contains("finished on default-1")
                .doesNotContain("cut off");
    }

    @Test
    void whatTheJvmsExitCutsOffIsInTheApplicationsLogOnce() throws Exception {
        String libraries = REQUIRED + "|logback-.*|slf4j-api-.*|jul-to-slf4j-.*";
        assertThat(run(CutOffProgram.class, libraries, true, 0))
                .containsOnlyOnce("was cut off")
                .contains("WARN io.workerpool []: Pool 'default' was cut off");
    }

    private String run(Class<?> program, String libraries, boolean exit, int expectedStatus) throws Exception {
        List<String> classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> new File(entry).getName().matches(libraries))
                .toList();
        Path log = folder.resolve("output");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        String.join(File.pathSeparator, classPath),
                        program.getName(),
                        String.valueOf(exit))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean exited = process.waitFor(100, TimeUnit.SECONDS);
            String output = Files.readString(log);
            assertThat(exited).as(output).isTrue();
            assertThat(process.exitValue()).as(output).isEqualTo(expectedStatus);
            return output;
        } finally {
            process.destroyForcibly();
        }
    }
}
