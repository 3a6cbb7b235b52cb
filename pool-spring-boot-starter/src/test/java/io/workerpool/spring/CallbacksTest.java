package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.BeanNameAware;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.GenericApplicationListener;
import org.springframework.context.event.SmartApplicationListener;
import org.springframework.core.Ordered;
import org.springframework.core.ResolvableType;

/** The annotation on a class that implements Spring's callback interfaces. */
class CallbacksTest {

    private static final BlockingQueue<String> CALLS = new LinkedBlockingQueue<>();

    static class Placed extends ApplicationEvent {
        private static final long serialVersionUID = 1;

        Placed() {
            super("shop");
        }
    }

    @PooledAsync
    static class Plain implements ApplicationListener<Placed> {
        @Override
        public void onApplicationEvent(Placed event) {
            note("event");
        }
    }

    // The key fits none of the callbacks.
    @PooledAsync(key = "#event.source")
    static class Keyed implements ApplicationListener<Placed>, Ordered, BeanNameAware, InitializingBean {
        @Override
        public void onApplicationEvent(Placed event) {
            note("event");
        }

        @Override
        public int getOrder() {
            return 1;
        }

        @Override
        public void setBeanName(String name) {}

        @Override
        public void afterPropertiesSet() {}
    }

    @PooledAsync
    static class Smart implements SmartApplicationListener {
        @Override
        public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
            return type == Placed.class;
        }

        @Override
        public void onApplicationEvent(ApplicationEvent event) {
            note("event");
        }
    }

    @PooledAsync
    static class Generic implements GenericApplicationListener {
        @Override
        public boolean supportsEventType(ResolvableType type) {
            return type.toClass() == Placed.class;
        }

        @Override
        public void onApplicationEvent(ApplicationEvent event) {
            note("event");
        }
    }

    @PooledAsync
    static class Managed implements SmartLifecycle {
        private volatile boolean running;

        @Override
        public void start() {
            running = true;
            note("start");
        }

        @Override
        public void stop() {
            running = false;
            note("stop");
        }

        @Override
        public boolean isRunning() {
            return running;
        }

        public void work() {
            note("work");
        }
    }

    @PooledAsync
    static class Lookalike {
        public int getOrder() {
            return 1;
        }
    }

    @BeforeEach
    void forgetCalls() {
        CALLS.clear();
    }

    @ParameterizedTest
    @CsvSource({"Plain, true", "Plain, false", "Keyed, true", "Smart, true", "Smart, false", "Generic, true"})
    void aListenerGetsItsEventsOnThePool(String listener, boolean subclass) throws Exception {
        try (var context = App.of(Class.forName(CallbacksTest.class.getName() + "$" + listener))
                .with("spring.aop.proxy-target-class=" + subclass)
                .start()) {
            context.publishEvent(new Placed());

            assertThat(CALLS.take()).isEqualTo("event on the pool");
        }
        assertThat(CALLS).isEmpty();
    }

    @Test
    void aLifecycleBeanStartsAndStopsOnTheCaller() throws InterruptedException {
        try (var context = App.of(Managed.class).start()) {
            assertThat(CALLS.poll()).isEqualTo("start on the caller");

            context.getBean(Managed.class).work();
            assertThat(CALLS.take()).isEqualTo("work on the pool");
        }
        assertThat(CALLS).containsExactly("stop on the caller");
    }

    @Test
    void aMethodThatOnlySharesACallbacksNameIsStillCovered() {
        assertThat(App.of(Lookalike.class).failure()).contains("Lookalike.getOrder()", "returns int");
    }

    private static void note(String call) {
        CALLS.add(call + (Thread.currentThread().getName().startsWith("default-") ? " on the pool" : " on the caller"));
    }
}
