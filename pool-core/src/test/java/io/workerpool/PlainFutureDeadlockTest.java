package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tasks that wait for their children through futures that the pool did not make. */
class PlainFutureDeadlockTest extends PoolFixture {

    /** Runs the children on the pool, and returns the sum of their results. */
    interface FanOut {
        int sum(Pool pool, List<Callable<Integer>> children) throws Exception;
    }

    static Stream<Named<FanOut>> fanOuts() {
        return Stream.of(
                Named.of(
                        "allOf",
                        (pool, children) ->
                                sumOfAll(children.stream().map(pool::submit).toList())),
                Named.of(
                        "allOf of stages",
                        (pool, children) -> sumOfAll(children.stream()
                                .map(child -> pool.submit(() -> 0).thenCompose(zero -> pool.submit(child)))
                                .toList())),
                Named.of(
                        "supplyAsync",
                        (pool, children) -> children.stream().map(child -> supply(pool, child)).toList().stream()
                                .mapToInt(CompletableFuture::join)
                                .sum()),
                Named.of(
                        "allOf of a dependent stage",
                        (pool, children) -> sumOfAll(children.stream()
                                .map(child -> supply(pool, child).thenApplyAsync(value -> value, pool))
                                .toList())),
                Named.of(
                        "anyOf",
                        (pool, children) -> children.stream()
                                .mapToInt(child -> (int) CompletableFuture.anyOf(pool.submit(child))
                                        .join())
                                .sum()),
                Named.of("a completion service", (pool, children) -> {
                    ExecutorCompletionService<Integer> service = new ExecutorCompletionService<>(pool);
                    children.forEach(service::submit);
                    int sum = 0;
                    for (int left = children.size(); left > 0; left--) {
                        sum += service.take().get();
                    }
                    return sum;
                }),
                Named.of("a FutureTask", (pool, children) -> {
                    int sum = 0;
                    for (Callable<Integer> child : children) {
                        FutureTask<Integer> task = new FutureTask<>(child);
                        pool.execute(task);
                        sum += task.get();
                    }
                    return sum;
                }));
    }

    private static int sumOfAll(List<CompletableFuture<Integer>> futures) {
        CompletableFuture.allOf(futures.toArray(CompletableFuture[]::new)).join();
        return futures.stream().mapToInt(CompletableFuture::join).sum();
    }

    private static CompletableFuture<Integer> supply(Pool pool, Callable<Integer> child) {
        FutureTask<Integer> task = new FutureTask<>(child);
        return CompletableFuture.supplyAsync(
                () -> {
                    task.run();
                    try {
                        return task.get();
                    } catch (InterruptedException | ExecutionException failure) {
                        throw new CompletionException(failure);
                    }
                },
                pool);
    }

    @ParameterizedTest
    @MethodSource("fanOuts")
    void everyWorkerWaitsForItsChildrenAndTheCapacityHolds(FanOut fanOut) throws Exception {
        for (Pool pool : List.of(pool(8, 1000), pool(8, 3), pool(1, 0))) {
            Overlap overlap = new Overlap();
            Task counted = overlap.around(() -> LockSupport.parkNanos(200_000));
            List<Callable<Integer>> children = Collections.nCopies(4, () -> {
                counted.run();
                return 1;
            });

            assertThat(onEveryWorker(pool, () -> fanOut.sum(pool, children))).containsOnly(4);
            assertThat(overlap.most()).isLessThanOrEqualTo(pool.capacity());
        }
    }

    @ParameterizedTest
    @MethodSource("fanOuts")
    void waitsNestOverARingOfPools(FanOut fanOut) throws Exception {
        List<Pool> ring = List.of(pool(2, 100), pool(1, 100));

        assertThat(onEveryWorker(ring.get(0), () -> leaves(fanOut, ring, 3))).containsOnly(8);
    }

    private static int leaves(FanOut fanOut, List<Pool> ring, int height) throws Exception {
        return height == 0
                ? 1
                : fanOut.sum(
                        ring.get(height % ring.size()), Collections.nCopies(2, () -> leaves(fanOut, ring, height - 1)));
    }

    @Test
    void aWorkerThatWaitsForAnothersResultDoesNotKeepThatOneFromItsChild() throws Exception {
        Pool pool = pool(2, 10);
        CompletableFuture<Integer> loaded = new CompletableFuture<>();
        CompletableFuture<Integer> reader = pool.submit(loaded::join);

        pool.addTask(() -> loaded.complete(pool.submit(() -> 7).join()));

        assertThat(resultOf(reader)).isEqualTo(7);
    }

    @Test
    void aWaitForAnHttpResponseLiftsNothing() throws Exception {
        Pool pool = pool(2, 100);
        Gate response = gate();
        AtomicInteger started = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(pool(2, 0));
        server.createContext("/", exchange -> {
            response.passUnlessInterrupted();
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
        try {
            HttpClient client = HttpClient.newHttpClient();
            URI address = new URI(
                    "http",
                    null,
                    server.getAddress().getHostString(),
                    server.getAddress().getPort(),
                    "/",
                    null,
                    null);
            CyclicBarrier bothRun = new CyclicBarrier(2);
            for (int worker = 0; worker < 2; worker++) {
                pool.addTask(() -> {
                    bothRun.await();
                    pool.addTask(started::incrementAndGet);
                    pool.execute(new FutureTask<>(started::incrementAndGet));
                    var unused = pool.submit(started::incrementAndGet);
                    client.send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.discarding());
                });
            }
            response.awaitArrivals(2);
            var unused = pool.submit(started::incrementAndGet).thenRun(() -> {});

            assertThat(pool.awaitIdle(Duration.ofMillis(500))).isFalse();
            assertThat(started).hasValue(0);
            response.open();
            assertThat(statsOnceIdle(pool).succeeded()).isEqualTo(9);
        } finally {
            server.stop(0);
        }
    }

    @Test
    void childrenThatWaitForOutsideWorkRunNoMoreAtOnceThanTheCapacity() throws Exception {
        Pool pool = pool(1, 100);
        CompletableFuture<Integer> response = new CompletableFuture<>();
        CompletableFuture<Integer> parent = pool.submit(() -> sumOfAll(
                Stream.generate(() -> pool.submit(response::join)).limit(10).toList()));
        eventually(() -> pool.stats().gaveWay() > 0);

        assertThat(pool.awaitIdle(Duration.ofMillis(300))).isFalse();
        assertThat(pool.stats().gaveWay()).isOne();
        response.complete(1);
        assertThat(resultOf(parent)).isEqualTo(10);
    }

    @Test
    void aWaitForTheKeyOfAParentThatWaitsForOutsideWorkIsNotFailed() throws Exception {
        Pool pool = pool(3, 10);
        CompletableFuture<Integer> response = new CompletableFuture<>();
        CompletableFuture<Integer> behindParent = new CompletableFuture<>();
        pool.withKey("key").addTask(() -> {
            var unused = pool.submit(() -> pool.withKey("key").submit(() -> 2).join())
                    .handle((result, failure) -> behindParent.complete(result));
            response.join();
        });

        assertThat(pool.awaitIdle(Duration.ofMillis(300))).isFalse();
        response.complete(1);
        assertThat(resultOf(behindParent)).isEqualTo(2);
    }

    @Test
    void standInsAreReused() throws Exception {
        Pool pool = pool(8, 1000);
        Set<Thread> threads = ConcurrentHashMap.newKeySet();

        List<Long> counts = onEveryWorker(
                pool,
                () -> pool.map(IntStream.range(0, 2_000).boxed(), item -> threads.add(Thread.currentThread()))
                        .filter(isNew -> true)
                        .count());

        assertThat(counts).containsOnly(2_000L);
        assertThat(threads).hasSizeLessThan(100);
    }

    @Test
    void aStallOnLatchesIsLoggedOnceWithTheStacks() throws Exception {
        Pool pool = pool(2, 10);
        Gate gate = gate();
        CyclicBarrier bothRun = new CyclicBarrier(2);
        for (int worker = 0; worker < 2; worker++) {
            pool.addTask(() -> {
                bothRun.await();
                pool.addTask(gate::open);
                gate.passUnlessInterrupted();
            });
        }

        eventually(() -> !Logs.about(pool).isEmpty());

        assertThat(pool.awaitIdle(Duration.ofMillis(500))).isFalse();
        assertThat(Logs.onlyMessageAbout(pool)).contains("may be deadlocked", "Gate.pass");
    }

    private static <T> List<T> onEveryWorker(Pool pool, Callable<T> parent) throws Exception {
        CyclicBarrier allRun = new CyclicBarrier(pool.capacity());
        List<CompletableFuture<T>> parents = Stream.generate(() -> pool.submit(() -> {
                    allRun.await();
                    return parent.call();
                }))
                .limit(pool.capacity())
                .toList();
        List<T> results = new ArrayList<>();
        for (CompletableFuture<T> future : parents) {
            results.add(resultOf(future));
        }
        return results;
    }
}
