package io.workerpool.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.hsqldb.jdbc.JDBCDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.BeanUtils;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/** Starts applications whose class path really lacks some jars. */
class DurableLibrariesTest {

    static class Mail {
        private final CompletableFuture<String> sent = new CompletableFuture<>();

        @PooledAsync(durable = "send")
        void send(String text) {
            sent.complete(text);
        }

        CompletableFuture<String> sent() {
            return sent;
        }
    }

    static class Fail implements Callable<String> {
        @Override
        public String call() {
            return App.durable(Mail.class).failure();
        }
    }

    static class Run implements Callable<String> {
        @Override
        public String call() throws Exception {
            JDBCDataSource dataSource = new JDBCDataSource();
            dataSource.setUrl("jdbc:hsqldb:mem:" + UUID.randomUUID());
            try (ConfigurableApplicationContext context =
                    App.durable(Mail.class).withBean("dataSource", dataSource).start()) {
                context.getBean(Mail.class).send("hello");
                return context.getBean(Mail.class).sent().get(10, SECONDS);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "db-scheduler, com.github.kagkarlsson:db-scheduler",
        "spring-(boot-)?(jdbc|orm|tx|transaction|sql), spring-boot-starter-jdbc",
        "jackson, spring-boot-starter-json"
    })
    void aMissingLibraryIsNamed(String jars, String dependency) throws Exception {
        assertThat(without(jars, Fail.class)).contains(dependency);
    }

    @Test
    void jacksonTwoIsEnoughWithoutSpringSecurity() throws Exception {
        assertThat(without("jackson-(core|databind)-3|spring-boot-jackson|spring-security", Run.class))
                .isEqualTo("hello");
    }

    @Test
    void jacksonThreeIsEnough() throws Exception {
        assumeTrue(ClassUtils.isPresent("tools.jackson.databind.ObjectMapper", null), "This Boot has no Jackson 3");

        assertThat(without("jackson-(core|data|module)[a-z0-9-]*-2", Run.class)).isEqualTo("hello");
    }

    static String without(String jars, Class<? extends Callable<String>> program) throws Exception {
        List<URL> kept = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            File file = new File(entry);
            if (!Pattern.compile(jars).matcher(file.getName()).find()) {
                kept.add(file.toURI().toURL());
            }
        }
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        // Left open: the pools' monitor thread outlives the application by a round, and may still load a class.
        ClassLoader loader = new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        try {
            Thread.currentThread().setContextClassLoader(loader);
            return (String) ((Callable<?>) BeanUtils.instantiateClass(loader.loadClass(program.getName()))).call();
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }
}
