package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Prometheus rules in the docs. */
class AlertsTest {

    private static final Path DOCS = Path.of("..", "docs");

    static class Mailer {
        @PooledAsync(durable = "send")
        public void send() {}
    }

    @ParameterizedTest
    @CsvSource({"check, alerts.yml", "test, alerts-test.yml"})
    void promtoolAcceptsTheRules(String command, String file, @TempDir Path directory) throws Exception {
        boolean installed = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .anyMatch(entry -> new File(entry, "promtool").canExecute());
        assumeTrue(
                installed || "true".equals(System.getenv("CI")),
                "Skipped the alert rules, because promtool is not on the PATH");
        Path output = directory.resolve("output");
        Process promtool = new ProcessBuilder("promtool", command, "rules", file)
                .directory(DOCS.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(promtool.waitFor(1, TimeUnit.MINUTES)).isTrue();
            assertThat(promtool.exitValue()).as(Files.readString(output)).isZero();
        } finally {
            promtool.destroyForcibly();
        }
    }

    @Test
    void everyMetricAndOutcomeInTheRulesOccursInAScrape() throws IOException {
        List<String> used = Pattern.compile("\\b(pool|executor)_\\w+|outcome=\"\\w+\"")
                .matcher(Files.readString(DOCS.resolve("alerts.yml")))
                .results()
                .map(MatchResult::group)
                .toList();
        try (var context = App.onDatabase("jdbc:hsqldb:mem:alerts;shutdown=true", Mailer.class)
                .start()) {
            String scrape = context.getBean(PrometheusMeterRegistry.class).scrape();

            assertThat(used)
                    .isNotEmpty()
                    .allSatisfy(word -> assertThat(scrape).contains(word.contains("=") ? word : "\n" + word + "{"));
        }
    }
}
