package io.workerpool.sample;

import static io.workerpool.sample.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Packaged samples that follow each other on one database folder. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CrashIT {

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final List<RunningSample> samples = new ArrayList<>();

    @TempDir
    private Path directory;

    private URI home;

    @AfterEach
    void killAll() throws InterruptedException {
        for (RunningSample sample : samples) {
            sample.kill();
        }
    }

    @Test
    void committedNoticesOutliveARefusedSecondSampleAndAKill() throws Exception {
        RunningSample first = start();
        home = first.awaitHomePage();
        call("PUT", "holds/notices");
        call("POST", "board?text=one");

        assertThat(start().awaitFailure())
                .contains(
                        "APPLICATION FAILED TO START", "Another sample is using the database in", "--sample.database=");

        assertThat(read("board", "$[*].text")).isEmpty();
        call("POST", "board?text=two");
        call("POST", "board?text=three");
        first.kill();

        home = start().awaitHomePage();

        eventually(() -> assertThat(read("board", "$[*].text")).containsExactlyInAnyOrder("one", "two", "three"));
        eventually(() -> assertThat(read("actuator/pools/notices", "$.durable[*].backlog"))
                .containsExactly(0, 0));
    }

    private RunningSample start() throws IOException {
        var sample = new RunningSample(directory);
        samples.add(sample);
        return sample;
    }

    private List<Object> read(String path, String jsonPath) {
        return JsonPath.read(call("GET", path), jsonPath);
    }

    private String call(String method, String path) {
        HttpRequest request = HttpRequest.newBuilder(home.resolve(path))
                .method(method, BodyPublishers.noBody())
                .build();
        HttpResponse<String> response =
                HTTP.sendAsync(request, BodyHandlers.ofString()).join();
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 204);
        return response.body();
    }
}
