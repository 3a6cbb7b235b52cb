package io.workerpool.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.AopContext;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.context.annotation.Lazy;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Calls that look like self-calls, and still run on the pool. */
@ExtendWith(OutputCaptureExtension.class)
class AllowedCallsTest {

    private static final BlockingQueue<Thread> SENDERS = new LinkedBlockingQueue<>();

    abstract static class Mail {
        @PooledAsync
        public void send(String text) {
            SENDERS.add(Thread.currentThread());
        }

        public abstract void call();
    }

    static class InjectedSelf extends Mail {
        private final Mail self;

        InjectedSelf(@Lazy Mail self) {
            this.self = self;
        }

        @Override
        public void call() {
            List.of("a").forEach(self::send);
        }
    }

    static class ReplacedSelf extends Mail {
        private Mail self = this;

        @Autowired
        void setSelf(@Lazy Mail self) {
            this.self = self;
        }

        @Override
        public void call() {
            self.send("a");
        }
    }

    static class Provider extends Mail {
        @Autowired
        private ObjectProvider<Provider> self;

        @Override
        public void call() {
            new Runnable() {
                @Override
                public void run() {
                    self.getObject().send("a");
                }
            }.run();
        }
    }

    @EnableAspectJAutoProxy(exposeProxy = true)
    static class CurrentProxy extends Mail {
        @Override
        public void call() {
            ((CurrentProxy) AopContext.currentProxy()).send("a");
        }
    }

    static class OtherInstance extends Mail {
        @Autowired
        private ApplicationContext context;

        @Override
        public void call() {
            deliver(this, context.getAutowireCapableBeanFactory().createBean(OtherInstance.class));
        }

        private static void deliver(Mail from, Mail to) {
            to.send(from.toString());
        }
    }

    static class FinalCaller extends Mail {
        @Override
        public final void call() {
            send("a");
        }
    }

    static class Overload extends Mail {
        @Autowired
        private ObjectProvider<Mail> self;

        @Override
        public void call() {
            send(1);
        }

        public void send(int number) {
            self.getObject().send("a" + number);
        }
    }

    abstract static class SelfCalling extends Mail {
        @Override
        public void call() {
            send("a");
        }
    }

    static class OverriddenCaller extends SelfCalling {
        @Autowired
        private ObjectProvider<Mail> self;

        @Override
        public void call() {
            self.getObject().send("a");
        }
    }

    static class SuperFromOverride extends OverriddenCaller {
        @Override
        @PooledAsync(attempts = 3)
        public void send(String text) {
            super.send(text.strip());
        }
    }

    static class Bridged extends OverriddenCaller implements Consumer<String> {
        @Override
        @PooledAsync(attempts = 3)
        public void accept(String text) {}
    }

    static class SamePool extends Mail {
        @Override
        @PooledAsync(value = "default", attempts = 3)
        public void call() {
            send("a");
        }
    }

    static class SamePoolInALoop extends Mail {
        @Override
        @PooledAsync
        public void call() {
            List.of("a").forEach(text -> deliver(text.strip()));
        }

        private void deliver(String text) {
            send(text);
        }
    }

    static class Libraries extends Mail {
        @Autowired
        private ObjectProvider<Mail> self;

        @Override
        public void call() {
            Flux.from(Mono.fromSupplier(this::toString))
                    .doOnNext(text -> self.getObject().send(text))
                    .blockLast();
        }

        public List<Object> views() throws JsonProcessingException {
            return List.of(
                    Mono.just(this).map(Object::toString),
                    new ObjectMapper().writeValueAsString(this),
                    new ProxyFactory(this).getProxy());
        }
    }

    @AfterEach
    void forget() {
        SENDERS.clear();
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                InjectedSelf.class,
                ReplacedSelf.class,
                Provider.class,
                CurrentProxy.class,
                OtherInstance.class,
                FinalCaller.class,
                Overload.class,
                OverriddenCaller.class,
                SuperFromOverride.class,
                Bridged.class,
                SamePool.class,
                SamePoolInALoop.class,
                Libraries.class
            })
    void theApplicationStartsAndTheCallRunsOnAWorker(Class<? extends Mail> bean, CapturedOutput output)
            throws InterruptedException {
        try (var context = App.of(bean).start()) {
            context.getBean(bean).call();

            assertThat(SENDERS.poll(10, SECONDS)).isNotNull().isNotSameAs(Thread.currentThread());
            assertThat(output).doesNotContain("Could not check");
        }
    }
}
