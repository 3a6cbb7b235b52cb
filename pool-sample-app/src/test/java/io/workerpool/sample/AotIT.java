package io.workerpool.sample;

import static io.workerpool.sample.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.web.client.RestClient;

/** The packaged sample, started from Spring AOT's code with settings that the build did not see. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AotIT {

    private static RunningSample sample;
    private static RestClient client;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        sample = RunningSample.aheadOfTime(
                directory,
                "--pool.instances.demo.capacity=5",
                "--pool.instances.late.capacity=7",
                "--pool.instances.late.queue-capacity=9");
        URI home = sample.awaitHomePage();
        client = RestClient.create(home.toString());
    }

    @AfterAll
    static void stop() throws InterruptedException {
        sample.stop();
    }

    @Test
    void anInjectedPoolHasTheSizeGivenAtRunTime() throws IOException {
        assertThat(sample.awaitOutput("Starting AOT-processed SampleApplication"))
                .contains("Most workers at once: 5 (capacity 5)");
    }

    @Test
    void aPoolThatTheBuildDidNotKnowIsInTheEndpointAndTheMeters() {
        assertThat(read("actuator/pools/late", "$.settings.capacity")).isEqualTo(7);
        client.put().uri("holds/late").retrieve().toBodilessEntity();
        try {
            eventually(
                    () -> assertThat(read("actuator/metrics/pool.queue.depth?tag=name:late", "$.measurements[0].value"))
                            .isEqualTo(9.0));
        } finally {
            client.delete().uri("holds/late").retrieve().toBodilessEntity();
        }
    }

    @Test
    void anAnnotatedCallRunsOnItsPoolAndItsDurableNoticeFollows() throws IOException {
        var image = new ByteArrayOutputStream();
        ImageIO.write(new BufferedImage(10, 10, BufferedImage.TYPE_INT_RGB), "png", image);
        var form = new LinkedMultiValueMap<String, Object>();
        form.add("image", new ByteArrayResource(image.toByteArray()) {
            @Override
            public String getFilename() {
                return "square.png";
            }
        });

        client.post().uri("thumbnails").body(form).retrieve().toBodilessEntity();

        eventually(() -> assertThat(read("actuator/pools/thumbnails", "$.stats.succeeded"))
                .isEqualTo(1));
        eventually(
                () -> assertThat(read("board", "$[*].text")).isEqualTo(List.of("A thumbnail of square.png is ready")));
        assertThat(read("actuator/pools/notices", "$.durable.length()")).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"index.html", "live.js", "uPlot.iife.min.js"})
    void theLivePageIsServed(String file) {
        assertThat(get("actuator/pools/live/" + file)).isNotBlank();
    }

    private static Object read(String path, String jsonPath) {
        return JsonPath.read(get(path), jsonPath);
    }

    private static String get(String path) {
        return client.get().uri(path).retrieve().body(String.class);
    }
}
