package io.workerpool.sample;

import static io.workerpool.sample.Browser.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/** The live page and the home page of the packaged sample, as a browser shows them. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BrowserIT {

    private static final String LIVE_PAGE = "actuator/pools/live/index.html";
    private static final String HOSTILE = "<img src=x onerror=alert(1)>'$(id)";

    private static final String SETTINGS = """
            {"management.endpoint.pools.access": "unrestricted",
             "pool.instances": {
               "demo.stuck-after": "5m",
               "archive.shutdown-timeout": "5s",
               "archive.stuck-after": "500ms",
               "[%s].capacity": 1}}
            """.formatted(HOSTILE);

    /** The one card that the filter leaves. */
    private static final String CARD = ".pool:not([hidden]) ";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static Browser browser;
    private static RunningSample sample;
    private static URI home;
    private static Path archive;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        browser = new Browser();
        sample = new RunningSample(directory, "--spring.application.json=" + SETTINGS.replace("\n", ""));
        home = sample.awaitHomePage();
        archive = directory.resolve("archive");
    }

    @AfterAll
    static void stop() throws InterruptedException {
        try {
            if (sample != null) {
                sample.stop();
            }
        } finally {
            if (browser != null) {
                browser.quit();
            }
        }
    }

    @Test
    void pageFollowsAPoolThatIsFloodedPausedResizedAndDrained() {
        watch("demo");
        call("PUT", "floods/demo?seconds=300", "");
        browser.awaitText(CARD + ".verdict", "Full Every worker is busy.*submitters? (is|are) blocked");
        browser.awaitText(CARD + ".tasks .thread", "demo-\\d");
        browser.awaitText(CARD + "figcaption", "busy 3capacity 3\ndepth 10bound 10submitters [1-4]\nsucceeded [1-9]");
        browser.awaitText(CARD + "figcaption", "mean [\\d.]+ m?s");
        assertThat(browser.text("#attention")).contains("demo: full");
        assertThat(browser.count(CARD + "canvas")).isEqualTo(4);

        call("POST", "actuator/pools/demo", "{\"paused\": true}");
        browser.awaitText(CARD + ".state", "paused");
        browser.awaitText(CARD + ".figures", "Busy workers0 of 3\\s+Queued13 of 10");

        call("POST", "actuator/pools/demo", "{\"capacity\": 6, \"queueCapacity\": 14}");
        browser.awaitText(CARD + ".figures", "Busy workers0 of 6\\s+Queued20 of 14");

        call("DELETE", "floods/demo", "");
        call("POST", "actuator/pools/demo", "{\"paused\": false}");
        browser.awaitText(CARD + ".figures", "Busy workers0 of 6\\s+Queued0 of 14\\s+Waiting submitters0");
        browser.awaitText(CARD + ".tasks-note", "None");
        assertThat(browser.text(CARD + ".state")).isEqualTo("running");
        assertThat(browser.text(CARD + ".read-only")).isEmpty();

        assertThat(browser.requests()).isNotEmpty().allMatch(request -> request.startsWith("GET " + home));
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void stuckTaskIsListedWithItsStackAlsoOnAPhone() {
        watch("archive");
        call("PUT", "holds/archive", "");
        try {
            browser.awaitText(CARD + ".verdict", "Stuck 2 tasks have run for too long");
            browser.awaitText(CARD + ".tasks li", "(?s)archive-\\d.*stuck, ");
            browser.find(CARD + ".is-stuck summary").click();
            browser.awaitText(CARD + ".stack", "CountDownLatch.await");

            browser.emulate(360, 740, "dark");
            assertThat(browser.run("return document.body.parentNode.scrollWidth <= innerWidth"))
                    .isEqualTo(true);
        } finally {
            browser.emulate(1280, 900, "light");
            call("DELETE", "holds/archive", "");
        }
    }

    @Test
    void hostileNameStaysTextInThePageAndInTheShell() throws Exception {
        watch(HOSTILE);
        browser.awaitText(CARD + ".tasks-note", "None");
        assertThat(browser.text(CARD + ".name")).isEqualTo(HOSTILE);
        assertThat(browser.count("img")).isZero();
        assertThat(browser.errors()).isEmpty();

        String line = browser.text(CARD + ".curl").replace("\"capacity\":1,", "\"capacity\":7,");
        String answer = runCurl(line);

        assertThat(JsonPath.<String>read(answer, "$.name")).isEqualTo(HOSTILE);
        browser.awaitText(CARD + ".busy", "0 of 7");
    }

    @Test
    void failedCallsArePagedAsTextAndTheirCurlLinesWork() throws IOException {
        browser.open(home);
        browser.find("#notice").clear();
        browser.find("#notice").sendKeys(HOSTILE);
        browser.find("#mishaps [value=NONE]").click();
        browser.awaitText("#board li", Pattern.quote(HOSTILE));
        for (int notice = 0; notice < 6; notice++) {
            browser.find("#mishaps [value=EVERY_TIME]").click();
        }
        browser.awaitText("#notice-counts", "6 failed for good");

        watch("notices");
        browser.awaitText(CARD + ".verdict", "6 durable calls have failed for good");
        eventually(() -> assertThat(browser.count(CARD + ".calls li")).isEqualTo(5));
        assertThat(browser.text(CARD + ".error")).contains(HOSTILE);
        assertThat(browser.text(CARD + ".about")).contains("post-notice", "3 attempts");
        assertThat(browser.count("img")).isZero();

        browser.find(CARD + ".later").click();
        browser.awaitText(CARD + ".page", "Page 2");
        assertThat(browser.count(CARD + ".calls li")).isOne();
        browser.find(CARD + ".calls summary").click();
        try {
            browser.emulate(360, 740, "dark");
            eventually(() -> assertThat(browser.run("return document.body.parentNode.scrollWidth <= innerWidth"))
                    .isEqualTo(true));
        } finally {
            browser.emulate(1280, 900, "light");
        }
        assertThat(runCurl(browser.text(CARD + ".delete"))).contains("deleted");
        // The page that has become empty gives way to the one before it.
        eventually(() -> assertThat(browser.count(CARD + ".calls li")).isEqualTo(5));

        call("POST", "actuator/pools/notices", "{\"paused\": true}");
        try {
            browser.find(CARD + ".calls summary").click();
            assertThat(runCurl(browser.text(CARD + ".retry"))).contains("retried");
            browser.awaitText(CARD + ".methods tr > *", "post-notice\n1\n[\\d.]+ m?s\n4");
        } finally {
            call("POST", "actuator/pools/notices", "{\"paused\": false}");
        }
        assertThat(browser.requests()).allMatch(request -> request.startsWith("GET " + home));
        assertThat(browser.errors()).isEmpty();

        browser.awaitText(CARD + ".kept", "5");
        JsonPath.<List<String>>read(call("GET", "actuator/pools/notices/failed", ""), "$.calls[*].id")
                .forEach(id -> call("DELETE", "actuator/pools/notices/failed/" + id, ""));
        eventually(() -> assertThat(browser.text(CARD + ".failures")).isEmpty());
    }

    @Test
    void figuresThatTheDatabaseDoesNotGiveAreShownAsUnknown() throws IOException {
        try (var gateway = new Gateway(home.resolve("actuator/"))) {
            DocumentContext pool = JsonPath.parse(call("GET", "actuator/pools/notices", ""));
            pool.set("$.durable", List.of(Map.of("name", "post-notice", "known", false)));
            gateway.answer(200, listOf(pool.jsonString()));
            browser.open(gateway.livePage());

            browser.awaitText(".methods td", "unknown\nunknown\nunknown");
            assertThat(browser.text(".durable-note")).contains("not answering");
            assertThat(browser.text("#attention")).contains("notices: no database");
        }
    }

    @Test
    void postWithOneFieldLeavesTheOthersAlone() {
        assertThat(sizesAfter("{\"capacity\": 5}")).containsExactly(5, 100);
        assertThat(sizesAfter("{\"queueCapacity\": 50}")).containsExactly(5, 50);
    }

    @Test
    void homePageShowsAThumbnailOrTheRefusal(@TempDir Path directory) throws IOException {
        Path image = image(directory);
        browser.open(home);

        browser.find("#images").sendKeys(image.toString());
        eventually(() -> assertThat(browser.run("return document.querySelector('#uploads img')?.naturalWidth"))
                .isEqualTo(128L));
        assertThat(browser.text("#uploads b")).isEqualTo("<b>wide.png");
        assertThat(browser.errors()).isEmpty();

        call("PUT", "holds/thumbnails", "");
        try {
            browser.find("#images").sendKeys(image.toString());
            browser.awaitText("#uploads .refused", "503: .*thumbnails");

            browser.find("[data-pool=thumbnails] [value=PUT]").click();
            browser.awaitText("[data-pool=thumbnails] output", "\\d\\d+ refused");
            browser.find("[data-pool=thumbnails] [value=DELETE]").click();
        } finally {
            call("DELETE", "holds/thumbnails", "");
        }
        assertThat(browser.requests()).isNotEmpty().allMatch(request -> request.contains(home.toString()));

        browser.open(URI.create(browser.find("#live").getDomProperty("href")));
        browser.awaitText("#summary", "5 pools");
    }

    @Test
    void pageSaysWhyItHasNoAnswerAndRecovers() throws IOException {
        try (var gateway = new Gateway(home.resolve("actuator/"))) {
            gateway.answer(401, "{}");
            browser.open(gateway.livePage());
            browser.awaitText("#problem", "login \\(401\\)");

            gateway.answer(403, "{}");
            browser.awaitText("#problem", "denies access.*403");

            gateway.hang();
            browser.awaitText("#problem", "no reply within 5 s");
            // The one that timed out, and perhaps the next.
            assertThat(gateway.unanswered()).isBetween(1, 2);

            gateway.recover();
            browser.awaitText("#summary", "5 pools");
            assertThat(browser.text("#problem")).isEmpty();
            assertThat(browser.text(".curl")).contains(gateway.livePage().resolve("../demo") + "'");
        }
    }

    @Test
    void countsThatStartAgainMakeAGapInThePlot() throws IOException {
        try (var gateway = new Gateway(home.resolve("actuator/"))) {
            DocumentContext pool = JsonPath.parse(call("GET", "actuator/pools/notices", ""));
            gateway.answer(200, listOf(pool.set("$.stats.succeeded", 9000).jsonString()));
            browser.open(gateway.livePage());
            browser.awaitText("figcaption", "succeeded 0");
            browser.run("""
                    const reading = document.querySelector(".chart:nth-child(3) b");
                    window.readings = [];
                    new MutationObserver(() => readings.push(reading.textContent)).observe(reading, {childList: true});
                    """);

            gateway.answer(200, listOf(pool.set("$.stats.succeeded", 5).jsonString()));

            eventually(() -> assertThat((String) browser.run("return readings.join(' ')"))
                    .matches("[0 ]*[– ]+0[0 ]*")
                    .contains("–"));
            assertThat(browser.text(".read-only")).contains("Writing is switched off");
        }
    }

    @Test
    void onlyPoolsOnScreenAreDrawnAndAskedForTheirTasks() throws IOException {
        try (var gateway = new Gateway(home.resolve("actuator/"))) {
            DocumentContext pool =
                    JsonPath.parse(call("GET", "actuator/pools/notices", "")).delete("$.durable");
            String pools = IntStream.rangeClosed(1, 200)
                    .mapToObj(number -> pool.set("$.name", "shard-" + number)
                            .set("$.stats.stuckTasks", number == 150 ? 1 : 0)
                            .jsonString())
                    .collect(joining(","));
            gateway.answer(200, listOf(pools));
            browser.open(gateway.livePage());
            browser.awaitText("#summary", "200 pools, 1 needs attention");

            browser.find("#attention button").click();

            browser.awaitText(".pool:nth-child(150) .tasks-note", "404");
            assertThat(browser.count(".pool:nth-child(150) canvas")).isEqualTo(4);
            assertThat(browser.count("canvas")).isLessThan(30);
            assertThat(browser.requests())
                    .anyMatch(request -> request.endsWith("/shard-150"))
                    .noneMatch(request -> request.endsWith("/shard-75"));
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void floodDoesNotHoldUpTheStopAndThePageSaysSo(@TempDir Path directory) throws Exception {
        watch("archive");
        browser.awaitText(CARD + ".queued", "^0 of");
        FileSystemUtils.deleteRecursively(archive);
        call("POST", "actuator/pools/archive", "{\"paused\": true, \"capacity\": 1, \"queueCapacity\": 10000}");
        call("PUT", "floods/archive?seconds=300", "");
        browser.awaitText(CARD + ".queued", "^([4-9]\\d|\\d{3,}) of");
        // This thumbnail's save queues behind three times as much work as fits in the shutdown timeout.
        browser.open(home);
        browser.find("#images").sendKeys(image(directory).toString());
        eventually(() -> assertThat(browser.count("#uploads img")).isOne());
        browser.open(home.resolve(LIVE_PAGE));
        browser.awaitText("#attention", "archive: paused");

        sample.stop();

        browser.awaitText("#problem", "not answering.*The figures below are from");
        assertThat(archive).isNotEmptyDirectory();
    }

    private static String runCurl(String line) throws IOException {
        Programs.require("/usr/bin/curl");
        var shell = new ProcessBuilder("/bin/sh", "-c", line);
        shell.environment().put("no_proxy", "*");
        return new String(shell.start().getInputStream().readAllBytes(), UTF_8);
    }

    private static Path image(Path directory) throws IOException {
        Path image = directory.resolve("<b>wide.png");
        ImageIO.write(new BufferedImage(400, 200, BufferedImage.TYPE_INT_RGB), "png", image.toFile());
        return image;
    }

    private static void watch(String pool) {
        browser.open(home.resolve(LIVE_PAGE));
        browser.find("#filter").sendKeys(pool);
        browser.awaitText(CARD + ".state", "^running$");
    }

    private static String listOf(String pools) {
        return "{\"writable\": false, \"pools\": [" + pools + "]}";
    }

    private static List<Integer> sizesAfter(String change) {
        call("POST", "actuator/pools/notices", change);
        DocumentContext pool = JsonPath.parse(call("GET", "actuator/pools/notices", ""));
        return List.of(pool.<Integer>read("$.stats.capacity"), pool.<Integer>read("$.stats.queueCapacity"));
    }

    private static String call(String method, String path, String json) {
        HttpRequest request = HttpRequest.newBuilder(home.resolve(path))
                .header("Content-Type", "application/json")
                .method(method, BodyPublishers.ofString(json))
                .build();
        HttpResponse<String> response =
                HTTP.sendAsync(request, BodyHandlers.ofString()).join();
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 204);
        return response.body();
    }
}
