package io.workerpool.spring;

import jakarta.annotation.PostConstruct;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Lookup;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import reactor.core.publisher.Mono;

/** Beans that call their own pooled method. A comment with the bean's name marks the line of the call. */
final class SelfCallers {

    private SelfCallers() {}

    static class Mail {
        @PooledAsync
        public void send(String text) {}
    }

    static class Direct extends Mail {
        public void call(long id, double share) {
            send(id + ":" + share); // Direct
        }
    }

    static class Durable {
        @PooledAsync(durable = "send")
        public void send(String text) {}

        public void call() {
            this.send("a"); // Durable
        }
    }

    static class Variable extends Mail {
        public void call(Mail other) {
            Object target = other != null ? other : Objects.requireNonNull(this);
            ((Mail) target).send("a"); // Variable
        }
    }

    static class Field extends Mail {
        private final Mail self = this;

        public void call() {
            self.send("a"); // Field
        }
    }

    static class Getter extends Mail {
        public void call() {
            self().send("a"); // Getter
        }

        private Mail self() {
            return this;
        }
    }

    static class Lambda extends Mail {
        public void call(List<List<String>> texts) {
            texts.forEach(part -> part.forEach(text -> {
                send(text.strip()); // Lambda
            }));
        }
    }

    static class SerializableLambda extends Mail {
        public Runnable call() {
            return (Runnable & Serializable) () -> send("a"); // SerializableLambda
        }
    }

    static class Reference extends Mail {
        public void call(List<String> texts) {
            texts.forEach(this::send); // Reference
        }
    }

    static class UnboundReference extends Mail {
        public void call() {
            BiConsumer<Mail, String> action = Mail::send;
            action.accept(this, "a"); // UnboundReference
        }
    }

    static class Reactive extends Mail {
        public Mono<String> call() {
            return Mono.just("a").doOnNext(this::send).map(String::strip); // Reactive
        }
    }

    static class Anonymous extends Mail {
        public TimerTask call() {
            return new TimerTask() {
                @Override
                public void run() {
                    send("a"); // Anonymous
                }
            };
        }
    }

    static class Inner extends Mail {
        class Middle {
            class Deep {
                void run() {
                    send("a"); // Inner
                }
            }

            Object deep() {
                return new Deep();
            }
        }

        public Object call() {
            return new Middle();
        }
    }

    record Job(Mail mail) {
        void run() {
            mail.send("a"); // Captured
        }
    }

    static class Captured extends Mail {
        public Job call() {
            return new Job(this);
        }
    }

    abstract static class Template {
        public void call() {
            send("a"); // Inherited
        }

        abstract void send(String text);
    }

    static class Inherited extends Template {
        @Override
        @PooledAsync
        void send(String text) {}
    }

    interface Sender<T> {
        @PooledAsync
        void send(T message);

        default void call(T message) {
            send(message); // Default LambdaBean
        }
    }

    static class Default implements Sender<String> {
        @Override
        public void send(String text) {}
    }

    static class LambdaBean {
        @Bean
        Sender<String> sender() {
            return text -> {};
        }
    }

    static class Constructor extends Mail {
        Constructor() {
            send("a"); // Constructor
        }
    }

    static class Callback extends Mail {
        @PostConstruct
        final void call() {
            send("a"); // Callback
        }
    }

    static class Helper {
        static void deliver(Mail mail) {
            mail.send("a"); // StaticHelper
        }

        void forward(Mail mail) {
            mail.send("a"); // InjectedHelper
        }
    }

    static class StaticHelper extends Mail {
        public void call() {
            Helper.deliver(this);
        }
    }

    static class InjectedHelper extends Mail {
        @Autowired
        private ObjectProvider<Helper> helper;

        public void call() {
            helper.getObject().forward(this);
        }
    }

    static class SuperCall extends Mail {
        public void call() {
            super.send("a"); // SuperCall
        }
    }

    @Lazy
    static class NeverMade extends Mail {
        public void call() {
            send("a"); // NeverMade
        }
    }

    abstract static class WithLookup extends Mail {
        @Lookup
        abstract Pools pools();

        public void call() {
            send("a"); // WithLookup
        }
    }

    static class OtherPool extends Mail {
        @PooledAsync("other")
        public void call() {
            send("a"); // OtherPool
        }
    }

    static class Attribute {
        @PooledAsync(attempts = 3)
        public void send(String text) {}

        @PooledAsync
        public void call() {
            send("a"); // Attribute
        }
    }

    static class OtherThread extends Mail {
        @PooledAsync
        public CompletableFuture<Void> call() {
            return CompletableFuture.runAsync(() -> send("a")); // OtherThread
        }
    }

    static class SharedHelper extends Mail {
        @PooledAsync
        public void pooled() {
            deliver();
        }

        public void call() {
            deliver();
        }

        private void deliver() {
            send("a"); // SharedHelper
        }
    }
}
