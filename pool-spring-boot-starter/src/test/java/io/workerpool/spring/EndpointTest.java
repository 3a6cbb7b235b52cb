package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.workerpool.Pool;
import io.workerpool.PoolStats;
import io.workerpool.spring.Http.Answer;
import java.lang.reflect.RecordComponent;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Reads and writes over HTTP. Each test that changes a pool has one to itself. */
class EndpointTest {

    private static final String ODD_NAME = "Büro 2.html";

    static class Mailer {
        @PooledAsync(value = "slow", key = "#address")
        public void send(String address, Gate gate) throws InterruptedException {
            gate.pass();
        }
    }

    static class OwnPools {
        @Bean
        Pool odd() {
            return Pool.builder(ODD_NAME).build();
        }
    }

    @Nested
    class OnMvc extends Cases {
        OnMvc() {
            super(WebApplicationType.SERVLET);
        }
    }

    @Nested
    class OnWebFlux extends Cases {
        OnWebFlux() {
            super(WebApplicationType.REACTIVE);
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    @ExtendWith(OutputCaptureExtension.class)
    abstract static class Cases {

        private final WebApplicationType type;
        private ConfigurableApplicationContext context;
        private Pools pools;
        private Http http;

        Cases(WebApplicationType type) {
            this.type = type;
        }

        @BeforeAll
        void start() {
            context = App.fullyConfigured(Mailer.class, OwnPools.class)
                    .withWebServer(type)
                    .with(
                            "management.endpoints.web.exposure.include=pools",
                            "management.endpoint.pools.access=unrestricted",
                            "spring.jackson.property-naming-strategy=SNAKE_CASE",
                            "logging.level.io.workerpool.spring.config.Steering=info",
                            "pool.defaults.capacity=3",
                            "pool.defaults.queue-capacity=10",
                            "pool.instances.fixed.min-workers=2",
                            "pool.instances.fixed.run-timeout=1500ms",
                            "pool.instances.slow.stuck-after=1ms",
                            "pool.instances.crowd.stuck-after=1ms",
                            "pool.instances.crowd.capacity=1005",
                            "pool.instances.busy=",
                            "pool.instances.resized=",
                            "pool.instances.paused=",
                            "pool.instances.closed=",
                            "pool.instances.guarded=",
                            "pool.instances.live=")
                    .start();
            pools = context.getBean(Pools.class);
            http = Http.server(context, "/actuator/pools");
        }

        @AfterAll
        void stop() {
            context.close();
        }

        @Test
        void everyPoolIsListedWithItsSettingsAndCounts() {
            Answer answer = http.get("");

            assertThat(answer.json("$.writable")).isEqualTo(true);
            assertThat(answer.list("$.pools[*].name"))
                    .isEqualTo(pools.all().stream().map(Pool::name).toList());
            String fixed = "$.pools[" + pools.all().indexOf(pools.get("fixed")) + "]";
            assertThat(answer.map(fixed))
                    .containsOnlyKeys("name", "state", "settings", "stats", "wait")
                    .containsEntry("state", "running");
            assertThat(answer.map(fixed + ".settings"))
                    .containsAllEntriesOf(Map.of(
                            "capacity", 3,
                            "queue-capacity", 10,
                            "threads", "platform",
                            "idle-timeout", "1m",
                            "run-timeout", "1500ms",
                            "shutdown-timeout", "20s",
                            "propagate-context", true));
            assertThat(answer.map(fixed + ".stats"))
                    .containsOnlyKeys(Arrays.stream(PoolStats.class.getRecordComponents())
                            .map(RecordComponent::getName)
                            .toList())
                    .containsEntry("runningWorkers", 2);
        }

        @Test
        void aStuckTaskShowsItsMethodAndStackButNoArgumentOrKey() throws InterruptedException {
            try (Gate gate = new Gate()) {
                context.getBean(Mailer.class).send("secret@example.com", gate);
                await().untilAsserted(() -> assertThat(http.get("/slow").list("$.running[*].stack[*]"))
                        .anyMatch(frame -> frame.toString().contains("Gate.pass")));

                Answer answer = http.get("/slow");

                assertThat(answer.map("$.running[0]"))
                        .containsEntry("thread", "slow-1")
                        .containsEntry("stuck", true);
                assertThat(answer.json("$.running[0].task").toString()).contains("Mailer", "send");
                assertThat((Double) answer.json("$.running[0].seconds")).isPositive();
                assertThat(answer.body()).doesNotContain("secret");
            }
        }

        @Test
        void aRunningTaskHasItsWaitCountedAndNoStack() throws InterruptedException {
            try (Gate gate = new Gate()) {
                pools.get("busy").addTask(gate::pass);
                gate.awaitReached();

                Answer answer = http.get("/busy");

                assertThat(answer.map("$.running[0]")).containsOnlyKeys("thread", "task", "seconds", "stuck");
                assertThat(answer.json("$.runningOmitted")).isEqualTo(0);
                assertThat(answer.map("$.wait"))
                        .containsOnlyKeys("tasks", "seconds")
                        .containsEntry("tasks", 1);
            }
        }

        @Test
        void aCrowdOfStuckTasksIsCutShortLongestFirst() {
            Pool crowd = pools.get("crowd");
            try (Gate gate = new Gate()) {
                for (int task = 0; task < 1005; task++) {
                    crowd.addTask(gate::pass);
                }
                await().atMost(Duration.ofSeconds(30)).until(() -> crowd.stats().stuckTasks() == 1005);

                Answer answer = http.get("/crowd");

                assertThat(answer.list("$.running[*].seconds").stream().map(seconds -> -(Double) seconds))
                        .hasSize(1000)
                        .isSorted();
                assertThat(answer.list("$.running[*].stack")).hasSize(20);
                assertThat(answer.json("$.runningOmitted")).isEqualTo(5);
            }
        }

        @Test
        void oneFieldChangesOneSizeAndIsLogged(CapturedOutput log) {
            assertThat(http.post("/resized", "{\"capacity\": 5}").map("$.settings"))
                    .containsEntry("capacity", 5)
                    .containsEntry("queue-capacity", 10);
            assertThat(http.post("/resized", "{\"queueCapacity\": 0}").map("$.settings"))
                    .containsEntry("capacity", 5)
                    .containsEntry("queue-capacity", 0);
            http.post("/resized", "{\"capacity\": 6, \"queue-capacity\": 7}");

            assertThat(pools.get("resized").queueCapacity()).isEqualTo(7);
            assertThat(log)
                    .contains("Pool 'resized' was changed over HTTP: capacity from 5 to 6, queue-capacity from 0 to 7");
        }

        @ParameterizedTest
        @CsvSource({"continue, 4", "_csrf=token, 5"})
        void springSecuritysParametersAreNotTakenForFields(String query, int capacity) {
            Answer answer = http.post("/guarded?" + query, "{\"capacity\": " + capacity + "}");

            assertThat(answer.status()).as(answer.body()).isEqualTo(200);
            assertThat(pools.get("guarded").capacity()).isEqualTo(capacity);
        }

        @Test
        void aPausedPoolHoldsItsTasksUntilResumed() throws Exception {
            assertThat(http.post("/paused", "{\"paused\": true}").json("$.state"))
                    .isEqualTo("paused");
            var held = pools.get("paused").submit(() -> "ran");
            assertThat(http.get("/paused").json("$.stats.queueDepth")).isEqualTo(1);

            assertThat(http.post("/paused", "{\"paused\": false}").json("$.state"))
                    .isEqualTo("running");

            assertThat(held.get()).isEqualTo("ran");
        }

        @ParameterizedTest
        @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                {"capacity": 0}                            | capacity must be at least 1, but was 0
                {"capacity": 1, "paused": true}            | min-workers of 2
                {"capacity": 8, "queueCapacity": -1}       | queueCapacity must be at least 0, but was -1
                {"capacity": "lots"}                       | capacity must be a whole number
                {"capacity": 2.5}                          | but was '2.5'
                {"capacity": "#10"}                        | but was '#10'
                {"capacity": "0x10"}                       | but was '0x10'
                {"capacity": "020"}                        | in decimal digits with no leading zero
                {"capacity": null}                         | but was 'null'
                {"queueCapacity": 2147483648}              | at most 2147483647
                {"capacity": 8, "paused": "maybe"}         | paused must be true or false
                {"capcity": 8}                             | no field 'capcity'
                {"capacity": 8, "queueCapcity": 8}         | no field 'queueCapcity'
                {"queueCapacity": 8, "queue-capacity": 9}  | queueCapacity is given twice
                {}                                         | nothing to change
                ``                                         | nothing to change
                """)
        void aBadRequestIsExplainedAndChangesNothing(String body, String reason) {
            Answer answer = http.post("/fixed", body);

            assertThat(answer.status()).isEqualTo(400);
            assertThat(answer.json("$.error").toString()).contains(reason);
            assertFixedIsUnchanged();
        }

        @ParameterizedTest
        @ValueSource(strings = {"{\"capacity\": ", "[8]", "{\"capacity\": [8]}"})
        void aBodyThatIsNoFlatObjectIsRefused(String body) {
            assertThat(http.post("/fixed", body).status()).isEqualTo(400);
            assertFixedIsUnchanged();
        }

        @ParameterizedTest
        @CsvSource(delimiter = '|', textBlock = """
                /busy?name=fixed                              | {"paused": true}
                /absent?name=fixed                            | {"paused": true}
                /busy?name=busy&name=fixed                    | {"paused": true}
                /busy                                         | {"paused": true, "name": "fixed"}
                /busy?name=fixed&workerPoolRequestPath=/fixed | {"paused": true}
                /busy | {"paused": true, "name": "fixed", "workerPoolRequestPath": "/fixed"}
                /busy/failed/1?id=2                           | {}
                /busy/failed/1                                | {"name": "fixed"}
                /busy/other/1?part=failed                     | {}
                """)
        void noFieldReplacesAPartOfThePath(String path, String body) {
            Answer answer = http.post(path, body);

            assertThat(answer.status()).isEqualTo(400);
            assertThat(answer.body()).contains("Only the path can choose");
            assertFixedIsUnchanged();
            assertThat(pools.get("busy").isPaused()).isFalse();
        }

        @ParameterizedTest
        @CsvSource({
            "GET, /busy?name=fixed",
            "GET, /busy/failed?name=fixed",
            "GET, /FIXED",
            "DELETE, /busy/failed/1?name=fixed",
            "DELETE, /busy/failed/1?id=2",
            "DELETE, /Busy/failed/1"
        })
        void readsAndDeletesAlsoKeepToTheirPath(String method, String path) {
            assertThat(http.send(method, path).status()).isEqualTo(400);
        }

        @ParameterizedTest
        @CsvSource({"/FIXED, 400", "/fi-xed, 400", "/fixed/, 404"})
        void aPoolHasOnlyOnePath(String path, int status) {
            assertThat(http.post(path, "{\"paused\": true}").status()).isEqualTo(status);
            assertFixedIsUnchanged();
        }

        @Test
        void theBodyMayRepeatThePoolsName() {
            Answer answer = http.post("/fixed", "{\"name\": \"fixed\", \"paused\": false}");

            assertThat(answer.json("$.name")).isEqualTo("fixed");
        }

        @Test
        void aClosingOrClosedPoolCannotBePaused() {
            Pool pool = pools.get("closed");
            try (Gate gate = new Gate()) {
                pool.addTask(gate::pass);
                pool.shutdown();
                assertThat(http.get("/closed").json("$.state")).isEqualTo("closing");

                Answer answer = http.post("/closed", "{\"capacity\": 9, \"paused\": true}");

                assertThat(answer.status()).isEqualTo(400);
                assertThat(answer.body()).contains("cannot be paused");
                assertThat(pool.capacity()).isEqualTo(3);
            }
            pool.close();
            assertThat(http.get("/closed").json("$.state")).isEqualTo("terminated");
            assertThat(http.post("/closed", "{\"paused\": true}").status()).isEqualTo(400);
        }

        @Test
        void anUnknownPoolIsNotFound() {
            assertThat(List.of(http.get("/emial"), http.post("/emial", "{\"capacity\": 1}")))
                    .allSatisfy(answer -> {
                        assertThat(answer.status()).isEqualTo(404);
                        assertThat(answer.json("$.error").toString()).contains("no pool 'emial'");
                    });
        }

        @ParameterizedTest
        @ValueSource(strings = {ODD_NAME, "live"})
        void anyNameReachesItsPool(String name) {
            String path = "/" + URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20");

            assertThat(http.get(path).json("$.name")).isEqualTo(name);
            assertThat(http.post(path, "{\"capacity\": 11}").status()).isEqualTo(200);
            assertThat(pools.get(name).capacity()).isEqualTo(11);
        }

        @ParameterizedTest
        @CsvSource({
            "index.html, text/html, <html",
            "live.js, text/javascript, fetch(",
            "charts.js, text/javascript, uPlot",
            "live.css, text/css, color",
            "uPlot.iife.min.js, text/javascript, var uPlot=",
            "uPlot.min.css, text/css, .uplot"
        })
        void thePagesFilesHaveTheirTypes(String file, String contentType, String content) {
            Answer answer = http.get("/live/" + file, "Accept", contentType);

            assertThat(answer.type()).isEqualToIgnoringCase(contentType + ";charset=UTF-8");
            assertThat(answer.body()).contains(content);
        }

        @ParameterizedTest
        @ValueSource(strings = {"/live/uPlot.esm.js", "/live/..%2FLivePage.class", "/fixed/index.html"})
        void nothingElseIsServed(String path) {
            assertThat(http.get(path).status()).isIn(400, 404);
        }

        private void assertFixedIsUnchanged() {
            Pool pool = pools.get("fixed");
            assertThat(List.of(pool.capacity(), pool.queueCapacity())).containsExactly(3, 10);
            assertThat(pool.isPaused()).isFalse();
        }
    }
}
