package io.workerpool.spring;

import io.workerpool.Pool;
import java.util.concurrent.CountDownLatch;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** Exits under a task that never ends. {@link ConsoleTest} runs it in a JVM of its own. */
@EnableAutoConfiguration
class CutOffProgram {

    public static void main(String[] arguments) {
        SpringApplication.run(CutOffProgram.class, "--pool.defaults.shutdown-timeout=300ms")
                .getBean(Pool.class)
                .addTask(() -> new CountDownLatch(1).await());
        System.exit(0);
    }
}
