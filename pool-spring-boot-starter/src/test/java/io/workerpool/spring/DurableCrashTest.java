package io.workerpool.spring;

import static io.workerpool.spring.DurableProgram.BATCHES;
import static io.workerpool.spring.DurableProgram.BATCH_SIZE;
import static io.workerpool.spring.DurableProgram.CAPACITY;
import static io.workerpool.spring.DurableProgram.VICTIM;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Three JVMs on one PostgreSQL. Midway one is killed, and the database crashes and comes back. */
class DurableCrashTest {

    /** A round leaves at most a capacity running and one claimed ahead, and as many may have ended unwritten. */
    private static final int MOST_IN_FLIGHT_PER_NODE = 4 * CAPACITY;

    private final List<Process> nodes = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void killNodes() throws InterruptedException {
        for (Process node : nodes) {
            node.destroyForcibly().waitFor();
        }
    }

    @Test
    @Timeout(value = 5, unit = TimeUnit.MINUTES)
    void everyCommittedCallRunsNoOtherDoesAndOnlyCallsInFlightRepeat() throws Exception {
        try (Postgres postgres = Postgres.create()) {
            String url = postgres.newDatabase();
            JdbcTemplate database = new JdbcTemplate(new DriverManagerDataSource(url));
            database.execute("create table batches (batch int primary key)");
            for (int node = 0; node < 3; node++) {
                launch(node, url);
            }
            for (int node = 0; node < 3; node++) {
                awaitLine(node, "ready");
            }
            for (Process node : nodes) {
                node.getOutputStream().write('\n');
                node.getOutputStream().flush();
            }

            awaitLine(VICTIM, "uncommitted");
            awaitLine(VICTIM, "hanging");
            await().until(() -> runs().size() >= 6000);
            // SIGKILL.
            nodes.get(VICTIM).destroyForcibly().waitFor();
            postgres.crash();
            int runsAtTheCrash = runs().size();
            postgres.start();

            awaitLine(0, "stored");
            awaitLine(1, "stored");
            await().until(() ->
                    database.queryForList("select 1 from pool_calls limit 1").isEmpty());

            List<Integer> committed = IntStream.range(0, BATCHES * BATCH_SIZE)
                    .filter(number -> !DurableProgram.rollsBack(number / BATCH_SIZE))
                    .boxed()
                    .toList();
            List<Integer> runs = runs();
            assertThat(runsAtTheCrash).isLessThan(committed.size() - 1000);
            assertThat(runs.stream().distinct().sorted().toList()).isEqualTo(committed);
            assertThat(runs.size() - committed.size())
                    .as("repeats")
                    .isLessThanOrEqualTo(nodes.size() * MOST_IN_FLIGHT_PER_NODE);
        }
    }

    private void launch(int node, String url) throws IOException {
        nodes.add(new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Xmx256m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        DurableProgram.class.getName(),
                        String.valueOf(node),
                        url,
                        Files.createFile(folder.resolve("runs" + node)).toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log" + node).toFile())
                .start());
    }

    private void awaitLine(int node, String line) {
        await().untilAsserted(() -> assertThat(Files.readAllLines(folder.resolve("log" + node), ISO_8859_1))
                .contains(line));
    }

    private List<Integer> runs() throws IOException {
        List<Integer> runs = new ArrayList<>();
        for (int node = 0; node < nodes.size(); node++) {
            Files.readAllLines(folder.resolve("runs" + node)).forEach(line -> runs.add(Integer.valueOf(line)));
        }
        return runs;
    }

    private static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofMinutes(2));
    }
}
