package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.support.AopUtils;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.mock.web.MockMultipartFile;
import org.springframework.security.core.Authentication;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.annotation.RequestScope;
import org.springframework.web.context.annotation.SessionScope;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.multipart.MultipartFile;

/** Methods whose declaration shows that no call could run, and similar ones that can. */
class ImpossibleCallsTest {

    static class Upload {
        @PooledAsync
        void take(String name, MultipartFile file) {}
    }

    static class Uploads {
        @PooledAsync
        void take(Map<String, List<? extends MultipartFile>> files) {}
    }

    static class Parts {
        @PooledAsync
        void take(Part... parts) {}
    }

    static class Handler<T> {
        @PooledAsync
        void take(T value) {}
    }

    static class UploadHandler extends Handler<MultipartFile> {}

    static class Mandatory {
        @PooledAsync(afterCommit = true)
        @Transactional(propagation = Propagation.MANDATORY)
        void take() {}
    }

    @Transactional(propagation = Propagation.MANDATORY)
    static class MandatoryClass {
        @PooledAsync
        void take() {}
    }

    static class JakartaMandatory {
        @PooledAsync
        @jakarta.transaction.Transactional(jakarta.transaction.Transactional.TxType.MANDATORY)
        void take() {}
    }

    static class StoredUpload {
        @PooledAsync(durable = "take")
        void take(MultipartFile file) {}
    }

    static class StoredUser {
        @PooledAsync(durable = "take")
        void take(Optional<Authentication> user) {}
    }

    static class StoredStream {
        @PooledAsync(durable = "take")
        void take(InputStream content) {}
    }

    static class StoredClass {
        @PooledAsync(durable = "take")
        void take(List<Class<?>> types) {}
    }

    static class StoredFunction {
        @PooledAsync(durable = "take")
        void take(Supplier<String> text) {}
    }

    static Stream<Arguments> impossible() {
        return Stream.of(
                arguments(Upload.class, "MultipartFile in parameter 2", "Pass the upload's bytes"),
                arguments(Uploads.class, "MultipartFile in parameter 1", "Pass the upload's bytes"),
                arguments(Parts.class, "Part in parameter 1", "Pass the upload's bytes"),
                arguments(UploadHandler.class, "deleted when the request ends", "Pass the upload's bytes"),
                arguments(Mandatory.class, "MANDATORY", "REQUIRED"),
                arguments(MandatoryClass.class, "MANDATORY", "REQUIRED"),
                arguments(JakartaMandatory.class, "MANDATORY", "REQUIRED"),
                arguments(StoredUpload.class, "cannot be stored", "pass its id"),
                arguments(StoredUser.class, "may hold credentials", "the user's name"),
                arguments(StoredStream.class, "InputStream in parameter 1", "Pass plain values"),
                arguments(StoredClass.class, "Class in parameter 1", "Pass plain values"),
                arguments(StoredFunction.class, "Supplier in parameter 1", "Pass plain values"));
    }

    @ParameterizedTest
    @MethodSource("impossible")
    void theStartFailsNamingTheMethodAndTheRemedy(Class<?> bean, String problem, String remedy) {
        assertThat(App.of(bean).with("spring.main.lazy-initialization=true").failure())
                .contains(bean.getName() + ".take(", problem, remedy);
    }

    record Form(String title, MultipartFile file) {}

    @Transactional(propagation = Propagation.MANDATORY)
    static class Possible {
        @PooledAsync
        @Transactional
        void ownTransaction() {}

        void notPooled() {}
    }

    static class PossibleUploads {
        @PooledAsync
        CompletableFuture<Long> awaited(MultipartFile file) {
            return CompletableFuture.completedFuture(file.getSize());
        }

        @PooledAsync
        void deferred(MultipartFile file, DeferredResult<String> answer) {}

        @PooledAsync
        void copied(MockMultipartFile inMemory, byte[] bytes, Path file, InputStream stream) {}

        @PooledAsync
        void titleOnly(Form form) {}

        @PooledAsync
        <T extends List<T>> void endless(T lists) {}
    }

    @ParameterizedTest
    @ValueSource(classes = {Possible.class, PossibleUploads.class})
    void aMethodThatCanRunIsAccepted(Class<?> bean) {
        try (var context = App.of(bean).start()) {
            assertThat(AopUtils.isAopProxy(context.getBean(bean))).isTrue();
        }
    }

    static class Request {
        @PooledAsync
        void take(HttpServletRequest request) {}
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aServletRequestGetsAWarningSinceItMayBeKeptOpen(CapturedOutput log) {
        App.of(Request.class).start().close();

        assertThat(log).containsOnlyOnce("takes the type HttpServletRequest in parameter 1, which the server reuses");
    }

    @RequestScope
    static class StoredInRequest {
        @PooledAsync(durable = "take")
        void take() {}
    }

    @SessionScope
    static class StoredInSession extends StoredInRequest {}

    @ParameterizedTest
    @ValueSource(classes = {StoredInRequest.class, StoredInSession.class})
    void aDurableBeanOfAWebScopeStopsTheStart(Class<?> bean) {
        assertThat(App.fullyConfigured(bean).withWebServer().failure())
                .contains(bean.getName() + ".take()", "its bean has the scope", "singleton");
    }

    @RequestScope
    @RestController
    static class PooledInRequest {
        @PooledAsync
        @GetMapping("/thread")
        public CompletableFuture<String> thread() {
            return CompletableFuture.completedFuture(Thread.currentThread().getName());
        }
    }

    @Test
    void aRequestScopedBeanThatIsNotDurableWorks() {
        try (var context =
                App.fullyConfigured(PooledInRequest.class).withWebServer().start()) {
            assertThat(App.get(context, "/thread")).startsWith("default-");
        }
    }
}
