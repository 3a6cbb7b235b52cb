package io.workerpool.spring;

import com.jayway.jsonpath.JsonPath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.context.ConfigurableApplicationContext;

/** Sends requests to a test's own server, and returns the answer whatever its status. */
record Http(String base) {

    record Answer(int status, String type, String body) {

        Object json(String path) {
            return JsonPath.read(body, path);
        }

        Map<String, Object> map(String path) {
            return JsonPath.read(body, path);
        }

        List<Object> list(String path) {
            return JsonPath.read(body, path);
        }
    }

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static Http server(ConfigurableApplicationContext context, String path) {
        return new Http("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path);
    }

    static Http management(ConfigurableApplicationContext context, String path) {
        return new Http("http://127.0.0.1:" + context.getEnvironment().getProperty("local.management.port") + path);
    }

    Answer get(String path, String... headers) {
        return send(request(path, headers));
    }

    Answer post(String path, String json, String... headers) {
        return send(request(path, headers)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(json)));
    }

    Answer send(String method, String path) {
        return send(request(path, new String[] {"Content-Type", "application/json"})
                .method(method, BodyPublishers.noBody()));
    }

    private HttpRequest.Builder request(String path, String[] headers) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(base + path)).timeout(Duration.ofSeconds(30));
        return headers.length == 0 ? request : request.headers(headers);
    }

    private static Answer send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response = CLIENT.send(request.build(), BodyHandlers.ofString());
            return new Answer(
                    response.statusCode(),
                    response.headers().firstValue("Content-Type").orElse(""),
                    response.body());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new AssertionError(interrupted);
        }
    }
}
