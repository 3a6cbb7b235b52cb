package io.workerpool.spring;

import static io.workerpool.spring.AnnotationTest.thread;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.context.ContextRegistry;
import io.micrometer.core.instrument.MeterRegistry;
import io.workerpool.Pool;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@ExtendWith(OutputCaptureExtension.class)
class CoexistenceTest {

    private static final ThreadLocal<String> MARK = new ThreadLocal<>();

    @EnableAsync
    static class Decoration {
        @Bean
        TaskDecorator marking() {
            return task -> () -> {
                MARK.set("decorated");
                task.run();
            };
        }
    }

    @RestController
    static class Existing {
        @Async
        public CompletableFuture<String> async() {
            return CompletableFuture.completedFuture(whereAmI());
        }

        @GetMapping("/later")
        public Callable<String> later() {
            return Existing::whereAmI;
        }

        private static String whereAmI() {
            return MARK.get() + " " + thread().join();
        }
    }

    record Injected(Executor executor) {}

    @Test
    void asyncMethodsAsyncMvcAndTheirMetersStayOnBootsExecutor(CapturedOutput output) {
        try (var context = App.fullyConfigured(
                        Decoration.class, Existing.class, Injected.class, AnnotationTest.Calls.class)
                .withWebServer()
                .start()) {
            String later = App.get(context, "/later");

            assertThat(later).startsWith("decorated task-");
            assertThat(context.getBean(Existing.class).async().join()).startsWith("decorated task-");
            assertThat(context.getBean(Injected.class).executor()).isSameAs(context.getBean("applicationTaskExecutor"));
            assertThat(context.getBean(MeterRegistry.class).getMeters())
                    .extracting(meter ->
                            meter.getId().getName() + " " + meter.getId().getTag("name"))
                    .contains(
                            "executor.active applicationTaskExecutor",
                            "jvm.threads.live null",
                            "pool.queue.depth default");
            assertThat(context.getBean(Pool.class).submit(MARK::get).join()).isNull();
            assertThat(ContextRegistry.getInstance().getThreadLocalAccessors())
                    .extracting(accessor -> accessor.getClass().getName())
                    .noneMatch(name -> name.startsWith("io.workerpool") || name.contains("Slf4j"));
            assertThat(output).doesNotContain("BeanPostProcessorChecker");
        }
    }
}
