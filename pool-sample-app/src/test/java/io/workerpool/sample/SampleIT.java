package io.workerpool.sample;

import static io.workerpool.sample.RunningSample.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SampleIT {

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static RunningSample sample;
    private static String output;
    private static URI address;
    private static Path archive;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        sample = new RunningSample(directory);
        archive = directory.resolve("archive");
        output = sample.awaitOutput("thumbnail.png");
        address = URI.create(
                "http://127.0.0.1:" + printed("Tomcat started on port (\\d+)").get(0));
    }

    @AfterAll
    static void stop() throws InterruptedException {
        sample.stop();
    }

    @Test
    void demonstrationRunsTwentyTasksOnThreeWorkers() {
        assertThat(printed("I am Task (\\d+) on "))
                .map(Integer::valueOf)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.rangeClosed(1, 20).boxed().toList());
        assertThat(printed("I am Task \\d+ on (\\S+)")).containsOnly("demo-1", "demo-2", "demo-3");
        assertThat(printed("Most workers at once: (\\d+)")).containsExactly("3");
    }

    @Test
    void printedCurlLinesShowThePoolFillAndEmpty() throws Exception {
        String workers = printed("curl '(\\S+pool.workers.running\\S+)'").get(0);
        String depth = printed("curl '(\\S+pool.queue.depth\\S+)'").get(0);
        assertThat(List.of(workers, depth)).allMatch(url -> url.startsWith(address + "/"));
        awaitGauge(depth, 0);

        assertThat(call("PUT", printed("curl -X PUT (\\S+)").get(0)).statusCode())
                .isEqualTo(204);
        awaitGauge(workers, 3);
        awaitGauge(depth, 10);

        assertThat(call("DELETE", printed("curl -X DELETE (\\S+)").get(0)).statusCode())
                .isEqualTo(204);
        awaitGauge(depth, 0);
    }

    @Test
    void fullPoolRefusesUploadsUntilReleased() throws Exception {
        byte[] image = image("png", 10, 10);
        String depth = "/actuator/metrics/pool.queue.depth?tag=name:thumbnails";
        call("PUT", "/holds/thumbnails");
        try {
            awaitGauge("/actuator/metrics/pool.workers.running?tag=name:thumbnails", 2);
            awaitGauge(depth, 20);
            assertProblem(upload("refused", image), 503, "thumbnails");
        } finally {
            call("DELETE", "/holds/thumbnails");
            awaitGauge(depth, 0);
        }
        assertThat(upload("accepted", image).statusCode()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"png", "jpeg", "gif"})
    void thumbnailKeepsShapeAndContent(String format) throws Exception {
        BufferedImage thumbnail = thumbnailOf(image(format, 1600, 800));

        assertThat(List.of(thumbnail.getWidth(), thumbnail.getHeight())).containsExactly(128, 64);
        assertThat(new Color(thumbnail.getRGB(32, 32)).getRed()).isGreaterThan(240);
        assertThat(new Color(thumbnail.getRGB(96, 32)).getRed()).isLessThan(15);
    }

    @Test
    void imageLargerThanTheHeapGetsAThumbnail() throws Exception {
        assertThat(thumbnailOf(image("jpeg", 7000, 5000)).getWidth()).isEqualTo(128);
    }

    @Test
    void noticeFollowsOnTheSecondPool() throws Exception {
        try (Stream<String> events =
                HTTP.send(request("/notices").build(), BodyHandlers.ofLines()).body()) {
            upload("<b>café</b>.png", image("png", 10, 10));

            String notice = events.filter(line -> line.contains("café"))
                    .findFirst()
                    .orElseThrow()
                    .substring("data:".length());
            assertThat(JsonPath.<String>read(notice, "$.image")).isEqualTo("<b>café</b>.png");
            assertThat(JsonPath.<String>read(notice, "$.madeBy")).startsWith("thumbnails-");
            assertThat(JsonPath.<String>read(notice, "$.sentBy")).startsWith("notices-");
        }
    }

    @Test
    void noticeWhoseCallRunsTwiceIsPostedOnce() throws Exception {
        assertThat(call("POST", "/board?text=again&mishap=AFTER_POSTING").statusCode())
                .isEqualTo(202);

        await().atMost(PATIENCE).untilAsserted(() -> {
            String pool = text(call("GET", "/actuator/pools/notices"));
            assertThat(JsonPath.<Integer>read(pool, "$.stats.failed")).isOne();
            assertThat(JsonPath.<List<Integer>>read(pool, "$.durable[*].failed"))
                    .containsExactly(0, 0);
            assertThat(JsonPath.<List<Integer>>read(pool, "$.durable[*].backlog"))
                    .containsExactly(0, 0);
        });
        assertThat(JsonPath.<List<String>>read(text(call("GET", "/board")), "$[*].text"))
                .containsOnlyOnce("again");
    }

    @Test
    void badNoticeIsRefused() throws Exception {
        assertProblem(call("POST", "/board?text="), 400, "from 1 to 200");
        assertProblem(call("POST", "/board?text=" + "x".repeat(201)), 400, "from 1 to 200");
        assertProblem(call("POST", "/board?text=x&mishap=FIRE"), 400, "mishap");
    }

    @Test
    void archiveOutlastsAnOutageAndKeepsTheLatestThumbnail() throws Exception {
        Path file = archive.resolve(UUID.nameUUIDFromBytes("twice".getBytes(UTF_8)) + ".png");
        // A directory in the file's place makes each attempt fail.
        Files.createDirectories(file);
        byte[] older = image("png", 10, 10);
        byte[] newer = image("png", 20, 10);
        upload("twice", older);
        byte[] latest = upload("twice", newer).body();
        // Both calls are waiting only once the first has failed and the second is held behind it.
        String depth = "/actuator/metrics/pool.queue.depth?tag=name:archive";
        awaitGauge(depth, 2);
        Files.delete(file);

        awaitGauge(depth, 0);
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(file).hasBinaryContent(latest));
    }

    @ParameterizedTest
    @ValueSource(strings = {"png", "jpeg", "gif"})
    void imageThatIsCutShortIsRefused(String format) throws Exception {
        byte[] whole = image(format, 800, 800);
        assertProblem(upload("half", Arrays.copyOf(whole, whole.length / 2)), 422, "damaged");
    }

    @Test
    void otherFilesAreRefused() throws Exception {
        assertProblem(upload("text", "not an image".getBytes(UTF_8)), 415, "PNG, JPEG or GIF");
        assertProblem(upload("empty", new byte[0]), 415, "PNG, JPEG or GIF");
        assertProblem(upload("bitmap", image("bmp", 10, 10)), 415, "PNG, JPEG or GIF");
    }

    @Test
    void oversizedUploadsAreRefused() throws Exception {
        assertProblem(upload("wide", image("png", 20_001, 1)), 413, "20001 x 1 pixels");
        assertProblem(
                upload("vast", encode(new BufferedImage(8000, 8000, BufferedImage.TYPE_BYTE_BINARY), "png")),
                413,
                "8000 x 8000 pixels");
        assertProblem(upload("heavy", new byte[12 << 20]), 413, "size");
    }

    @Test
    void unknownPoolIsNotFound() throws Exception {
        assertProblem(call("PUT", "/holds/mail"), 404, "No pool");
        assertProblem(call("PUT", "/floods/mail"), 404, "No pool");
    }

    @Test
    void floodEndsByItself() throws Exception {
        String accepted = "$.stats.accepted";
        int before = JsonPath.read(text(call("GET", "/actuator/pools/demo")), accepted);

        assertThat(call("PUT", "/floods/demo?seconds=1").statusCode()).isEqualTo(204);

        await().atMost(PATIENCE).during(Duration.ofMillis(500)).untilAsserted(() -> {
            String pool = text(call("GET", "/actuator/pools/demo"));
            assertThat(JsonPath.<Integer>read(pool, accepted)).isGreaterThan(before);
            assertThat(JsonPath.<Integer>read(pool, "$.stats.busyWorkers")).isZero();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 301})
    void floodOfABadLengthIsRefused(int seconds) throws Exception {
        assertProblem(call("PUT", "/floods/demo?seconds=" + seconds), 400, "from 1 to 300");
    }

    @Test
    void poolsCanBeReadButNotChanged() throws Exception {
        HttpRequest resize = request("/actuator/pools/demo")
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString("{\"capacity\": 9}"))
                .build();

        assertThat(HTTP.send(resize, BodyHandlers.discarding()).statusCode()).isEqualTo(405);
        assertThat(JsonPath.<Integer>read(text(call("GET", "/actuator/pools/demo")), "$.stats.capacity"))
                .isEqualTo(3);
    }

    private static List<String> printed(String pattern) {
        return Pattern.compile(pattern)
                .matcher(output)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static void awaitGauge(String url, double expected) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(
                                JsonPath.<Double>read(text(call("GET", url)), "$.measurements[0].value"))
                        .isEqualTo(expected));
    }

    private static void assertProblem(HttpResponse<byte[]> response, int status, String detail) {
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(JsonPath.<String>read(text(response), "$.detail")).contains(detail);
    }

    private static BufferedImage thumbnailOf(byte[] image) throws Exception {
        HttpResponse<byte[]> response = upload("picture", image);
        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(response.headers().firstValue("Content-Type")).hasValue("image/png");
        return ImageIO.read(new ByteArrayInputStream(response.body()));
    }

    /** Red on the left, black on the right. */
    private static byte[] image(String format, int width, int height) throws IOException {
        var image = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
        var graphics = image.createGraphics();
        graphics.setColor(Color.RED);
        graphics.fillRect(0, 0, width / 2, height);
        graphics.dispose();
        return encode(image, format);
    }

    private static byte[] encode(BufferedImage image, String format) throws IOException {
        var file = new ByteArrayOutputStream();
        assertThat(ImageIO.write(image, format, file)).isTrue();
        return file.toByteArray();
    }

    private static HttpResponse<byte[]> upload(String name, byte[] file) throws Exception {
        String head = "--boundary\r\nContent-Disposition: form-data; name=\"image\"; filename=\"" + name + "\"\r\n\r\n";
        HttpRequest request = request("/thumbnails")
                .header("Content-Type", "multipart/form-data; boundary=boundary")
                .POST(BodyPublishers.concat(
                        BodyPublishers.ofString(head),
                        BodyPublishers.ofByteArray(file),
                        BodyPublishers.ofString("\r\n--boundary--\r\n")))
                .build();
        return HTTP.send(request, BodyHandlers.ofByteArray());
    }

    private static HttpResponse<byte[]> call(String method, String url) throws Exception {
        return HTTP.send(request(url).method(method, BodyPublishers.noBody()).build(), BodyHandlers.ofByteArray());
    }

    private static HttpRequest.Builder request(String url) {
        return HttpRequest.newBuilder(address.resolve(url));
    }

    private static String text(HttpResponse<byte[]> response) {
        return new String(response.body(), UTF_8);
    }
}
