package consumer;

import static org.springframework.util.Assert.state;

import io.micrometer.core.instrument.MeterRegistry;
import io.workerpool.spring.PooledAsync;
import io.workerpool.spring.Pools;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.slf4j.MDC;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Service;

/** An application whose only dependency is the starter. It checks itself, and fails if a check does. */
@SpringBootApplication
public class Bare {

    /** Ours, ASM, Micrometer's core and context propagation, and what Boot's actuator starter brings. */
    private static final List<String> EXPECTED = List.of(
            "pool-(core|spring-boot-starter)",
            "asm(-(tree|analysis))?",
            "spring-(aop|beans|context|core|expression|jcl)",
            "spring-boot(-(autoconfigure|actuator|actuator-autoconfigure|health|jarmode-tools))?",
            "spring-boot-micrometer-(metrics|observation)",
            "micrometer-(commons|core|jakarta9|observation)|context-propagation|HdrHistogram|LatencyUtils",
            "logback-(classic|core)|log4j-(api|to-slf4j)|slf4j-api|jul-to-slf4j|commons-logging",
            "jakarta.annotation-api|jspecify|snakeyaml");

    private static final String EXPECTED_ON_BOOT_3 = "jackson-(annotations|core|databind|datatype-jsr310)";

    @Service
    public static class Mailer {

        @PooledAsync("mail")
        public CompletableFuture<String> describe() {
            return CompletableFuture.completedFuture(Thread.currentThread().getName() + " " + MDC.get("order"));
        }
    }

    public static void main(String[] arguments) throws Exception {
        try (var context = SpringApplication.run(Bare.class, arguments)) {
            checkLibraries(context.getEnvironment());
            checkCall(context);
        }
        System.out.println("All checks passed");
    }

    private static void checkLibraries(Environment environment) throws IOException {
        List<String> libraries = libraries();
        boolean boot3 = environment.getRequiredProperty("chosen.boot").startsWith("3.");
        List<String> leaked = libraries.stream()
                .map(file -> file.replaceFirst("-\\d.*", ""))
                .filter(name -> EXPECTED.stream().noneMatch(name::matches))
                .filter(name -> !(boot3 && name.matches(EXPECTED_ON_BOOT_3)))
                .toList();
        state(leaked.isEmpty(), "The starter brought " + leaked);

        Map.of("boot", "spring-boot.*", "spring", "spring-(?!boot).*", "micrometer", "micrometer-.*")
                .forEach((family, names) -> {
                    String ending = "-" + environment.getRequiredProperty("chosen." + family) + ".jar";
                    List<String> members = libraries.stream()
                            .filter(name -> name.matches(names))
                            .toList();
                    state(
                            !members.isEmpty() && members.stream().allMatch(name -> name.endsWith(ending)),
                            "Expected " + ending + " at the end of each of " + members);
                });
    }

    private static List<String> libraries() throws IOException {
        String folder = "BOOT-INF/lib/";
        try (JarFile jar = new JarFile(System.getProperty("java.class.path"))) {
            return jar.stream()
                    .map(JarEntry::getName)
                    .filter(name -> name.startsWith(folder) && name.endsWith(".jar"))
                    .map(name -> name.substring(folder.length()))
                    .toList();
        }
    }

    private static void checkCall(ApplicationContext context) throws Exception {
        MDC.put("order", "7");
        String seen = context.getBean(Mailer.class).describe().get();
        state(seen.matches("mail-\\d+ 7"), "The call saw " + seen);

        int capacity = context.getBean(Pools.class).get("mail").capacity();
        state(capacity == 3, "The capacity is " + capacity);

        double succeeded = context.getBean(MeterRegistry.class)
                .get("pool.tasks")
                .tags("name", "mail", "outcome", "succeeded")
                .functionCounter()
                .count();
        state(succeeded == 1, "The meter counts " + succeeded);
    }
}
