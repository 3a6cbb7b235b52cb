package io.workerpool;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Holds the pool's futures to the JDK's. {@code -Dseed} draws other graphs. */
class FutureParityTest extends PoolFixture {

    private static final int GRAPHS = 300;
    private static final int SOURCES = 4;
    private static final int STAGES = 12;
    private static final int DEPTH = 100_000;

    /** Sorted, so that a seed always draws the same ones. */
    private static final List<Method> METHODS = Arrays.stream(CompletionStage.class.getMethods())
            .filter(method -> method.getReturnType() == CompletionStage.class)
            .sorted(Comparator.comparing(Method::toString))
            .toList();

    @Test
    void randomGraphsEndAsPlainOnesDo() throws Exception {
        Pool pool = pool(2 * SOURCES, 1_000);
        long first = Long.getLong("seed", 1);
        Set<Method> used = new HashSet<>();
        for (long seed = first; seed < first + GRAPHS; seed++) {
            Graph plain = new Graph(seed, pool, false);
            List<String> expected = plain.play();
            assertThat(new Graph(seed, pool, true).play()).as("seed %d", seed).isEqualTo(expected);
            used.addAll(plain.used);
        }
        assertThat(used).containsAll(METHODS);
    }

    @Test
    void eitherTakesACompletedPlainFuture() throws Exception {
        Pool pool = pool(2, 10);
        CompletableFuture<Object> pending = blocked(pool, gate(), 0);
        List<Method> methods =
                METHODS.stream().filter(FutureParityTest::isEither).toList();
        assertThat(methods).hasSize(9);
        for (Method method : methods) {
            for (CompletableFuture<Object> done :
                    List.of(CompletableFuture.<Object>completedFuture("done"), failed("done"))) {
                List<String> expected = either(pool, method, new CompletableFuture<>(), done);
                assertThat(either(pool, method, pending, done)).isEqualTo(expected);
                assertThat(either(pool, method, done, pending)).isEqualTo(expected);
            }
        }
    }

    @Test
    void aDeepChainOfThenApplyCompletes() throws Exception {
        assertDeepChainCompletes(stage -> stage.thenApply(value -> value + 1));
    }

    @Test
    void aDeepChainOfThenComposeCompletes() throws Exception {
        assertDeepChainCompletes(stage -> stage.thenCompose(value -> CompletableFuture.completedFuture(value + 1)));
    }

    @Test
    void aDeepChainThroughPlainFuturesCompletes() throws Exception {
        CompletableFuture<Integer> one = pool(1, 1).submit(() -> 1);
        one.join();
        assertDeepChainCompletes(stage -> {
            CompletableFuture<Integer> plain =
                    CompletableFuture.completedFuture(0).thenCompose(unused -> stage);
            return one.thenCombine(plain, Integer::sum);
        });
    }

    @Test
    void aDeepChainOfReturnedStagesCompletes() throws Exception {
        CompletableFuture<Integer> one = pool(1, 1).submit(() -> 1);
        one.join();
        assertDeepChainCompletes(stage -> one.thenCompose(step -> stage.thenApply(value -> value + step)));
    }

    /** The one intended difference: an {@code ExecutorService} must give the very exception that was thrown. */
    @Test
    void getKeepsACompletionExceptionThatTheTaskThrew() {
        CompletionException thrown = new CompletionException(new IllegalStateException("planned"));
        CompletableFuture<Object> future = pool(1, 1).submit(() -> {
            throw thrown;
        });
        assertThat(catchThrowable(future::get)).cause().isSameAs(thrown);
        assertThat(catchThrowable(future::join)).isSameAs(thrown);
    }

    private void assertDeepChainCompletes(UnaryOperator<CompletableFuture<Integer>> addOne) throws Exception {
        Gate gate = gate();
        CompletableFuture<Integer> stage = blocked(pool(1, 1), gate, 0);
        for (int link = 0; link < DEPTH; link++) {
            stage = addOne.apply(stage);
        }
        gate.open();
        assertThat(stage.get(PATIENCE.toSeconds(), SECONDS)).isEqualTo(DEPTH);
    }

    private static <T> CompletableFuture<T> blocked(Pool pool, Gate gate, T value) {
        return pool.submit(() -> {
            gate.pass();
            return value;
        });
    }

    private static List<String> either(
            Pool pool, Method method, CompletableFuture<?> first, CompletableFuture<?> second) throws Exception {
        Graph graph = new Graph(0, pool, false);
        graph.attach(method, first, second, false);
        return graph.describe();
    }

    private static boolean isEither(Method method) {
        return method.getName().contains("Either");
    }

    private static CompletableFuture<Object> failed(String message) {
        return CompletableFuture.failedFuture(new IllegalStateException(message));
    }

    /** The chain of causes. The messages of the JDK's wrappers differ from one release to the next. */
    private static String shape(Object value) {
        if (!(value instanceof Throwable failure)) {
            return String.valueOf(value);
        }
        String message = failure instanceof IllegalStateException ? " " + failure.getMessage() : "";
        return failure.getClass().getSimpleName() + message + "(" + shape(failure.getCause()) + ")";
    }

    private static String outcome(Callable<?> read) {
        try {
            return "returns " + read.call();
        } catch (Exception failure) {
            return "throws " + shape(failure);
        }
    }

    /** Equal seeds give equal graphs, whether or not some of the sources are the pool's. */
    private static final class Graph {

        final Set<Method> used = new HashSet<>();

        private final Random random;
        private final Pool pool;
        private final boolean pooled;
        private final List<CompletableFuture<?>> futures = new ArrayList<>();
        private final List<String> names = new ArrayList<>();
        private final List<Runnable> endings = new ArrayList<>();
        private final Queue<String> calls = new ConcurrentLinkedQueue<>();

        Graph(long seed, Pool pool, boolean pooled) {
            this.random = new Random(seed);
            this.pool = pool;
            this.pooled = pooled;
        }

        List<String> play() throws Exception {
            for (int source = 0; source < SOURCES; source++) {
                addSource("source " + source);
            }
            for (int stage = 0; stage < STAGES; stage++) {
                if (!endings.isEmpty() && random.nextInt(4) == 0) {
                    endings.remove(random.nextInt(endings.size())).run();
                }
                Method method = METHODS.get(random.nextInt(METHODS.size()));
                CompletableFuture<?> first = pick(futures);
                CompletableFuture<?> second = pick(futures);
                if (isEither(method)) {
                    // Two stages could race, so one side never ends.
                    if (random.nextBoolean()) {
                        first = new CompletableFuture<>();
                    } else {
                        second = new CompletableFuture<>();
                    }
                }
                attach(method, first, second, random.nextInt(5) == 0);
            }
            endings.forEach(Runnable::run);
            return describe();
        }

        private <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }

        private void addSource(String name) {
            int ending = random.nextInt(4);
            boolean fails = ending == 0;
            boolean cancelled = ending == 1;
            boolean onPool = random.nextInt(4) > 0 && pooled;
            Queue<Runnable> held = new ConcurrentLinkedQueue<>();
            CompletableFuture<Void> go = new CompletableFuture<>();
            Supplier<Object> body = () -> {
                go.join();
                if (fails) {
                    throw new IllegalStateException(name);
                }
                return name;
            };
            CompletableFuture<Object> source =
                    onPool ? pool.submit((Callable<Object>) body::get) : CompletableFuture.supplyAsync(body, held::add);
            futures.add(source);
            names.add(name);
            endings.add(() -> {
                if (cancelled) {
                    source.cancel(false);
                }
                go.complete(null);
                held.forEach(Runnable::run);
                awaitDone(source);
            });
        }

        void attach(Method method, CompletableFuture<?> first, CompletableFuture<?> second, boolean fails)
                throws Exception {
            String name = futures.size() + " " + method.getName() + "/" + method.getParameterCount();
            Object result = method.getName().contains("Compose") ? second : name;
            Object[] arguments = Arrays.stream(method.getParameterTypes())
                    .map(type -> type == CompletionStage.class
                            ? second
                            : type == Executor.class ? pool : function(type, name, result, fails))
                    .toArray();
            futures.add((CompletableFuture<?>) method.invoke(first, arguments));
            names.add(name);
            used.add(method);
        }

        /** A function of any of the five kinds, which records its arguments. */
        private Object function(Class<?> type, String name, Object result, boolean fails) {
            return Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, (self, call, given) -> {
                Object[] arguments = given == null ? new Object[0] : given;
                calls.add(name + " got "
                        + Arrays.stream(arguments).map(FutureParityTest::shape).toList());
                if (fails) {
                    throw new IllegalStateException(name);
                }
                return result;
            });
        }

        List<String> describe() {
            List<String> lines = new ArrayList<>();
            for (int index = 0; index < futures.size(); index++) {
                CompletableFuture<?> future = futures.get(index);
                awaitDone(future);
                lines.add(String.join(
                        "; ",
                        names.get(index),
                        "join " + outcome(future::join),
                        "get " + outcome(future::get),
                        "getNow " + outcome(() -> future.getNow(null)),
                        "callback "
                                + future.handle((value, failure) -> value + ", " + shape(failure))
                                        .join(),
                        "cancelled " + future.isCancelled(),
                        "exceptional " + future.isCompletedExceptionally()));
            }
            lines.addAll(calls.stream().sorted().toList());
            return lines;
        }

        private static void awaitDone(CompletableFuture<?> future) {
            assertThat(future.handle((value, failure) -> true)).succeedsWithin(PATIENCE);
        }
    }
}
