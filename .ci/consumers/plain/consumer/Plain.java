package consumer;

import io.workerpool.Pool;
import io.workerpool.Threads;
import java.lang.module.ModuleDescriptor;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/** Fails unless the core works as a named module. */
public final class Plain {

    private Plain() {}

    public static void main(String[] arguments) throws Exception {
        ModuleDescriptor core = Pool.class.getModule().getDescriptor();
        expect("io.workerpool", core.name());
        expect(
                List.of("io.workerpool", "io.workerpool.spi"),
                core.exports().stream()
                        .map(ModuleDescriptor.Exports::source)
                        .sorted()
                        .toList());

        checkPool(Threads.PLATFORM);
        if (Runtime.version().feature() >= 21) {
            checkPool(Threads.VIRTUAL);
        }
        System.out.println("All checks passed");
    }

    private static void checkPool(Threads threads) throws Exception {
        Pool pool = Pool.builder("plain")
                .capacity(1)
                .queueCapacity(1)
                .threads(threads)
                .build();
        try (pool) {
            CountDownLatch release = new CountDownLatch(1);
            pool.addTask(release::await);
            pool.addTask(() -> {});
            boolean beyondTheBound = pool.tryAddTask(() -> {});
            release.countDown();
            expect(false, beyondTheBound);
            expect(
                    true,
                    pool.submit(() -> Thread.currentThread().getName()).get().startsWith("plain-"));
            expect(
                    List.of(1, 4, 9),
                    pool.map(Stream.of(1, 2, 3), item -> item * item).toList());
        }
        expect(6L, pool.stats().succeeded());
    }

    private static void expect(Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError("Expected " + expected + ", but was " + actual);
        }
    }
}
