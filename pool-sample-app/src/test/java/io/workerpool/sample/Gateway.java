package io.workerpool.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.atomic.AtomicInteger;

/** A reverse proxy that gives the sample's actuator another port and path, and can answer for the list of pools. */
final class Gateway implements AutoCloseable {

    private static final String PREFIX = "/shop/manage/";

    private interface Answer {
        void give(HttpExchange exchange) throws IOException;
    }

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final AtomicInteger unanswered = new AtomicInteger();
    private final URI actuator;
    private final HttpServer server;
    private volatile Answer list = this::forward;

    Gateway(URI actuator) throws IOException {
        this.actuator = actuator;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext(PREFIX, exchange -> {
            Answer answer = exchange.getRequestURI().getPath().equals(PREFIX + "pools") ? list : this::forward;
            answer.give(exchange);
        });
        server.start();
    }

    URI livePage() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + PREFIX + "pools/live/index.html");
    }

    void answer(int status, String body) {
        list = exchange -> send(exchange, status, "application/json", body.getBytes(UTF_8));
    }

    void hang() {
        list = exchange -> unanswered.incrementAndGet();
    }

    void recover() {
        list = this::forward;
    }

    int unanswered() {
        return unanswered.get();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void forward(HttpExchange exchange) throws IOException {
        URI target = URI.create(actuator + exchange.getRequestURI().getRawPath().substring(PREFIX.length()));
        HttpResponse<byte[]> response = client.sendAsync(
                        HttpRequest.newBuilder(target).build(), BodyHandlers.ofByteArray())
                .join();
        String type = response.headers().firstValue("Content-Type").orElse("text/plain");
        send(exchange, response.statusCode(), type, response.body());
    }

    private static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", type);
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
