package io.workerpool.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;

/** The starter names the annotations of Spring Security and of JSR-250, and an application may lack either. */
class SecurityLibrariesTest {

    static class Mail {
        @PooledAsync
        @PreAuthorize("denyAll()")
        public CompletableFuture<String> send() {
            return completedFuture(Thread.currentThread().getName());
        }
    }

    /** Gives the bean another advisor to arrange. */
    @Aspect
    static class Watcher {
        @Before("execution(* io.workerpool.spring.SecurityLibrariesTest.Mail.send())")
        public void watch() {}
    }

    @EnableMethodSecurity
    static class Checks {}

    static class Send implements Callable<String> {
        @Override
        public String call() throws Exception {
            try (var context = App.of(Mail.class, Watcher.class).start()) {
                return context.getBean(Mail.class).send().get(10, SECONDS);
            }
        }
    }

    static class SendChecked implements Callable<String> {
        @Override
        public String call() {
            try (var context = App.of(Mail.class, Checks.class).start()) {
                return String.valueOf(catchThrowable(context.getBean(Mail.class)::send));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"spring-security", "spring-security|jakarta.annotation"})
    void aMethodIsPooledWithoutSpringSecurity(String jars) throws Exception {
        assertThat(DurableLibrariesTest.without(jars, Send.class)).isEqualTo("default-1");
    }

    @Test
    void aDenialReachesTheCallerWithoutJakartaAnnotations() throws Exception {
        assertThat(DurableLibrariesTest.without("jakarta.annotation", SendChecked.class))
                .contains("Access Denied");
    }
}
