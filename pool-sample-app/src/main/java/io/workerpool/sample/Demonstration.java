package io.workerpool.sample;

import io.workerpool.Pool;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Hands a pool more tasks than it holds, and shows that all of them run, on no more workers than its capacity. */
@Component
class Demonstration implements ApplicationRunner {

    private static final int TASKS = 20;

    private final Pool pool;
    private final Environment environment;
    private final AtomicInteger atWork = new AtomicInteger();
    private final AtomicInteger mostAtWork = new AtomicInteger();

    Demonstration(@Qualifier("demo") Pool pool, Environment environment) {
        this.pool = pool;
        this.environment = environment;
    }

    @Override
    public void run(ApplicationArguments arguments) {
        // The first tasks wait for each other, so that a slow machine shows the same overlap as a fast one.
        var firstTasks = new CountDownLatch(Math.min(TASKS, pool.capacity()));
        List<CompletableFuture<?>> tasks = new ArrayList<>();
        for (int i = 1; i <= TASKS; i++) {
            int number = i;
            tasks.add(pool.submitTask(() -> work(number, firstTasks))); // Waits while the pool is full.
        }
        tasks.forEach(CompletableFuture::join);
        System.out.printf("%nMost workers at once: %s (capacity %s)%n", mostAtWork.get(), pool.capacity());
        System.out.print(thingsToTry());
    }

    private void work(int number, CountDownLatch firstTasks) throws InterruptedException {
        mostAtWork.accumulateAndGet(atWork.incrementAndGet(), Math::max);
        try {
            System.out.println(
                    "I am Task " + number + " on " + Thread.currentThread().getName());
            firstTasks.countDown();
            firstTasks.await();
            Thread.sleep(100);
        } finally {
            atWork.decrementAndGet();
        }
    }

    private String thingsToTry() {
        return """

                Read the two gauges:
                  curl '%1$s/actuator/metrics/pool.workers.running?tag=name:demo'
                  curl '%1$s/actuator/metrics/pool.queue.depth?tag=name:demo'
                Fill the pool, read them again, and let it go:
                  curl -X PUT %1$s/holds/demo
                  curl -X DELETE %1$s/holds/demo
                Listen for notices in one terminal, and make a thumbnail in another:
                  curl -N %1$s/notices
                  curl -F image=@photo.jpg -o thumbnail.png %1$s/thumbnails
                Store a notice while its pool is full, kill -9 the sample, start it again, and find the notice posted:
                  curl -X PUT %1$s/holds/notices && curl -d text=Hello %1$s/board
                  curl %1$s/board

                Or upload images, flood a pool and watch it live, at %1$s/

                """.formatted("http://127.0.0.1:" + environment.getRequiredProperty("local.server.port"));
    }
}
