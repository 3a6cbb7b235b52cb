package io.workerpool.spring;

import io.workerpool.Pool;
import java.util.concurrent.CountDownLatch;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** Closes an application with pools of its own, one of which has a task that never ends by itself. */
@Import(App.StarterOnly.class)
public class AotProgram {

    /** Its self-call is allowed, which the build finds out. */
    public static class Mail {
        @PooledAsync("own")
        public void sendAll() {
            send();
        }

        @PooledAsync("own")
        public void send() {}
    }

    @Bean
    Mail mail() {
        return new Mail();
    }

    @Bean
    Pool own() {
        return Pool.builder("own").capacity(1).build();
    }

    @Bean(destroyMethod = "")
    Pool borrowed() {
        return Pool.builder("borrowed").capacity(1).build();
    }

    public static void main(String[] arguments) {
        SpringApplication application = new SpringApplication(AotProgram.class);
        application.setWebApplicationType(WebApplicationType.NONE);
        var context = application.run(arguments);
        Pools pools = context.getBean(Pools.class);
        var endless = pools.get("own").submitTask(() -> new CountDownLatch(1).await());
        context.close();
        System.out.println("Ended: " + endless.handle((value, failure) -> true).join());
        for (Pool pool : pools.all()) {
            System.out.println(pool.name() + " is " + (pool.isShutdown() ? "closed" : "open"));
            pool.close();
        }
    }
}
