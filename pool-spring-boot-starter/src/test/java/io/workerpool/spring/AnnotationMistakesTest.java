package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.PriorityOrdered;
import org.springframework.scheduling.annotation.Async;
import reactor.core.publisher.Mono;

class AnnotationMistakesTest {

    static class Misspelt {
        @PooledAsync("emial")
        void send() {}
    }

    static class Unnamed {
        @PooledAsync
        void send() {}
    }

    static class Unresolved {
        @PooledAsync("${absent}")
        void send() {}
    }

    static class Private {
        @PooledAsync("email")
        @SuppressWarnings("UnusedMethod")
        private void send() {}
    }

    static class InheritsPrivate extends Private {}

    static class Static {
        @PooledAsync("email")
        static void send() {}
    }

    static class Final {
        @PooledAsync("email")
        final void send() {}
    }

    @PooledAsync("email")
    static final class FinalClass {
        public void send() {}
    }

    @PooledAsync("email")
    static class ReturnsString {
        public String send() {
            return "sent";
        }
    }

    static class ReturnsMono {
        @PooledAsync("email")
        Mono<String> send() {
            return Mono.just("sent");
        }
    }

    static class ReturnsOtherFuture {
        @PooledAsync("email")
        FutureTask<String> send() {
            return new FutureTask<>(() -> "sent");
        }
    }

    @PooledAsync("email")
    static class AsyncMethod {
        @Async
        public void send() {}
    }

    @Async
    static class AsyncClass {
        @PooledAsync("email")
        void send() {}
    }

    @Aspect
    static class AnAspect {
        @PooledAsync("email")
        void send() {}
    }

    static class AnInterceptor implements MethodInterceptor {
        @PooledAsync("email")
        void send() {}

        @Override
        public Object invoke(MethodInvocation call) throws Throwable {
            return call.proceed();
        }
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(Misspelt.class, "'emial', which does not exist", "[email, orders]"),
                arguments(Unnamed.class, "names no pool", "[email, orders]"),
                arguments(Unresolved.class, "placeholder 'absent'", "Define that property"),
                arguments(Private.class, "is private", "Make it public"),
                arguments(InheritsPrivate.class, "is private", "Make it public"),
                arguments(Static.class, "is static", "Make it an instance method"),
                arguments(Final.class, "is final", "Remove final"),
                arguments(FinalClass.class, "is in a final class", "not final"),
                arguments(AnAspect.class, "is in an aspect", "Move it to an ordinary bean"),
                arguments(AnInterceptor.class, "part of Spring AOP", "Move it to an ordinary bean"),
                arguments(ReturnsString.class, "returns String", "Return void, Future"),
                arguments(ReturnsMono.class, "returns Mono", "Return void, Future"),
                arguments(ReturnsOtherFuture.class, "returns FutureTask", "Return void, Future"),
                arguments(AsyncMethod.class, "is also @Async", "Remove one"),
                arguments(AsyncClass.class, "is also @Async", "Remove one"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeStopsTheStartNamingTheMethodAndTheRemedy(Class<?> bean, String problem, String remedy) {
        for (boolean lazy : new boolean[] {false, true}) {
            App app = App.of(bean)
                    .with("pool.instances.email=", "pool.instances.orders=", "spring.main.lazy-initialization=" + lazy);

            assertThat(app.failure()).contains(bean.getName() + ".send()", problem, remedy);
        }
    }

    /** What Kotlin compiles {@code suspend fun send(to: String)} to. */
    static final class Suspending {
        @PooledAsync
        public Object send(String to, Continuation<? super Unit> rest) {
            return Unit.INSTANCE;
        }
    }

    @PooledAsync
    static class SuspendingInPooledClass {
        public Object send(String to, Continuation<? super Unit> rest) {
            return Unit.INSTANCE;
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Suspending.class, SuspendingInPooledClass.class})
    void aSuspendFunctionIsRefusedAsOne(Class<?> bean) {
        assertThat(App.of(bean).failure())
                .contains(bean.getName() + ".send(", "is a Kotlin suspend function", "Remove suspend");
    }

    static class Disguised {
        @Bean
        Object sender() {
            return new Misspelt();
        }
    }

    @Test
    void aBeanIsCheckedByItsRealClass() {
        assertThat(App.of(Disguised.class).failure()).contains("Misspelt.send()", "'emial'");
    }

    @Lazy
    static class DisguisedAndLazy extends Disguised {
        @Bean
        @Override
        Object sender() {
            return super.sender();
        }
    }

    @Test
    void aLazyBeanWhoseTypeHidesTheMistakeFailsWhenItIsMade() {
        try (var context = App.of(DisguisedAndLazy.class).start()) {
            assertThatThrownBy(() -> context.getBean("sender")).rootCause().hasMessageContaining("'emial'");
        }
    }

    record EarlyPostProcessor(Unnamed dependency) implements BeanPostProcessor, PriorityOrdered {
        @Override
        public int getOrder() {
            return 0;
        }
    }

    static class TooEarly {
        @Bean
        static EarlyPostProcessor early(Unnamed dependency) {
            return new EarlyPostProcessor(dependency);
        }
    }

    @Test
    void aBeanMadeTooEarlyForAProxyStopsTheStart() {
        assertThat(App.of(TooEarly.class, Unnamed.class).failure())
                .contains("Unnamed.send()", "before Spring can proxy it", "@Lazy");
    }

    static class EarlierStill {
        @Bean
        static BeanFactoryPostProcessor early(Unnamed dependency) {
            return beans -> {};
        }
    }

    @Test
    void aBeanMadeForAFactoryPostProcessorStopsTheStart() {
        assertThat(App.of(EarlierStill.class, Unnamed.class).failure())
                .contains("Unnamed.send()", "before Spring can proxy it", "@Lazy");
    }

    // As @MockitoBean registers its mock.
    @Test
    void aReadyMadeStandInNeedsNoProxy() {
        Unnamed standIn = new Unnamed();
        App app = App.of().withInitializer(context -> {
            ((BeanDefinitionRegistry) context).registerBeanDefinition("sender", new RootBeanDefinition(Unnamed.class));
            context.getBeanFactory().registerSingleton("sender", standIn);
        });

        try (var context = app.start()) {
            assertThat(context.getBean(Unnamed.class)).isSameAs(standIn);
        }
    }
}
