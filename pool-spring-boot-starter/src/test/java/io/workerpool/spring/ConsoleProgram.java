package io.workerpool.spring;

import java.util.Locale;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.i18n.LocaleContextHolder;

/** Starts one task and returns from {@code main}, closing nothing. {@link ConsoleTest} runs it in a JVM of its own. */
@EnableAutoConfiguration
class ConsoleProgram {

    @PooledAsync(afterCommit = true)
    void work(Thread main, boolean exit) throws InterruptedException {
        main.join();
        // Long enough for a JVM that did not wait to be gone.
        Thread.sleep(300);
        System.out.println(
                "finished on " + Thread.currentThread().getName() + " in " + LocaleContextHolder.getLocale());
        System.out.println("ended at " + System.currentTimeMillis());
        if (exit) {
            System.exit(7);
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        ConsoleProgram program = SpringApplication.run(
                        ConsoleProgram.class, "--pool.defaults.shutdown-timeout=1h", "--pool.defaults.idle-timeout=1h")
                .getBean(ConsoleProgram.class);
        LocaleContextHolder.setLocale(Locale.KOREAN);
        program.work(Thread.currentThread(), Boolean.parseBoolean(arguments[0]));
    }
}
