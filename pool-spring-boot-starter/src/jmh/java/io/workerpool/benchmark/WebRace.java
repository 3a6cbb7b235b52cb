package io.workerpool.benchmark;

import io.workerpool.spring.PooledAsync;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.springframework.boot.WebApplicationType;
import org.springframework.http.ResponseEntity;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * Overloads a small web service with {@code wrk}. Each request hands 20 kB to a method that takes 10 ms, on 8 workers.
 * They can do 800 a second, and 32 connections that pause 20 ms offer twice that.
 */
public final class WebRace {

    private static final int SECONDS = 20;
    private static final int HEAP_READINGS = 4;
    private static final Samples<String> DONE_MILLIS = new Samples<>();
    private static final AtomicInteger DONE = new AtomicInteger();
    private static final AtomicInteger ACCEPTED = new AtomicInteger();

    public static class Work {

        public void process(byte[] document, long received) throws InterruptedException {
            Thread.sleep(10);
            synchronized (DONE_MILLIS) {
                DONE_MILLIS.add("done", (System.nanoTime() - received) / 1e6);
            }
            DONE.incrementAndGet();
        }
    }

    public static class Pooled extends Work {

        @Override
        @PooledAsync
        public void process(byte[] document, long received) throws InterruptedException {
            super.process(document, received);
        }
    }

    public static class Stock extends Work {

        @Override
        @Async
        public void process(byte[] document, long received) throws InterruptedException {
            super.process(document, received);
        }
    }

    @EnableAsync
    public static class WithAsync {}

    @RestController
    public static class Controller {

        private final Work work;

        Controller(Work work) {
            this.work = work;
        }

        @GetMapping("/")
        ResponseEntity<Void> receive() throws InterruptedException {
            try {
                work.process(new byte[20_000], System.nanoTime());
                ACCEPTED.incrementAndGet();
                return ResponseEntity.accepted().build();
            } catch (RejectedExecutionException full) {
                return ResponseEntity.status(503).build();
            }
        }
    }

    private WebRace() {}

    static void run() throws IOException {
        System.out.println(
                "| | requests | accepted | completed | p99 of the answer | p99 until done | live heap every 5 s, MB |");
        System.out.println("|---|---|---|---|---|---|---|");
        for (String contender : List.of("async", "waiting", "refusing")) {
            System.out.println("| " + contender + " | " + Fork.java("", WebRace.class, contender));
        }
    }

    public static void main(String[] arguments) throws Exception {
        boolean pooled = !arguments[0].equals("async");
        var context = (pooled
                        ? Applications.of(true, Pooled.class)
                        : Applications.of(false, Stock.class, WithAsync.class))
                .sources(Controller.class)
                .web(WebApplicationType.SERVLET)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "pool.defaults.capacity=8",
                        "pool.defaults.submit-timeout=" + (arguments[0].equals("refusing") ? "0" : "none"))
                .registerShutdownHook(false)
                .run();
        Path pacing = Files.writeString(Files.createTempFile("pacing", ".lua"), "function delay() return 20 end");
        FutureTask<String> load = new FutureTask<>(() -> Fork.output(List.of(
                "wrk",
                "-t1",
                "-c32",
                "-d" + SECONDS + "s",
                "--latency",
                "-s",
                pacing.toString(),
                "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + "/")));
        new Thread(load).start();
        List<Long> heap = new ArrayList<>();
        long start = System.nanoTime();
        for (int reading = 1; reading <= HEAP_READINGS; reading++) {
            TimeUnit.NANOSECONDS.sleep(
                    start + TimeUnit.SECONDS.toNanos(SECONDS) * reading / HEAP_READINGS - System.nanoTime());
            ManagementFactory.getMemoryMXBean().gc();
            heap.add(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20);
        }
        String report = load.get();
        Files.delete(pacing);
        synchronized (DONE_MILLIS) {
            System.out.printf(
                    Locale.ROOT,
                    "%s | %d | %d | %s | %.0f ms | %s |%n",
                    find("(\\d+) requests in", report),
                    ACCEPTED.get(),
                    DONE.get(),
                    find("99%\\s+(\\S+)", report),
                    DONE_MILLIS.percentile("done", 99),
                    heap);
        }
        // Closing would work off the backlog.
        Runtime.getRuntime().halt(0);
    }

    private static String find(String pattern, String report) {
        return Pattern.compile(pattern)
                .matcher(report)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
