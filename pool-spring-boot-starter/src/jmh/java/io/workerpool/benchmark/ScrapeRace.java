package io.workerpool.benchmark;

import io.workerpool.Pool;
import io.workerpool.spring.Pools;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Times a Prometheus scrape and the endpoint over HTTP, with many pools and with many busy workers. */
final class ScrapeRace {

    private ScrapeRace() {}

    static void run() throws Exception {
        measure(200, 4);
        measure(1, 10_000);
    }

    private static void measure(int pools, int workers) throws Exception {
        SpringApplicationBuilder application = Applications.of(true)
                .web(WebApplicationType.SERVLET)
                .properties("server.address=127.0.0.1", "server.port=0", "management.endpoints.web.exposure.include=*");
        for (int pool = 0; pool < pools; pool++) {
            application.properties("pool.instances.p" + pool + ".capacity=" + workers);
        }
        CountDownLatch end = new CountDownLatch(1);
        CountDownLatch running = new CountDownLatch(pools * workers);
        try (ConfigurableApplicationContext context = application.run()) {
            for (Pool pool : context.getBean(Pools.class).all()) {
                for (int worker = 0; worker < workers; worker++) {
                    pool.addTask(() -> {
                        running.countDown();
                        end.await();
                    });
                }
            }
            running.await();
            String base =
                    "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + "/actuator/";
            Samples<String> millis = new Samples<>();
            for (String path : List.of("prometheus", "pools", "pools/p0")) {
                for (int request = 0; request < 50; request++) {
                    long start = System.nanoTime();
                    try (InputStream answer = URI.create(base + path).toURL().openStream()) {
                        answer.transferTo(OutputStream.nullOutputStream());
                    }
                    millis.add(path, (System.nanoTime() - start) / 1e6);
                }
                System.out.printf(
                        Locale.ROOT,
                        "%d pools of %d busy workers, %s: median %.1f ms, p90 %.1f ms, slowest %.0f ms%n",
                        pools,
                        workers,
                        path,
                        millis.median(path),
                        millis.percentile(path, 90),
                        millis.percentile(path, 100));
            }
            end.countDown();
        }
    }
}
