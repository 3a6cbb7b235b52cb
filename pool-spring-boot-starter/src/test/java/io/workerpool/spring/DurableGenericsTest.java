package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class DurableGenericsTest {

    record Order(int number) {}

    interface Handler<T> {
        @PooledAsync(durable = "handle")
        void handle(T value);
    }

    interface BatchHandler<E> extends Handler<List<E>> {}

    static class OrderHandler implements BatchHandler<Order> {
        private final CompletableFuture<Object> received;

        OrderHandler(CompletableFuture<Object> received) {
            this.received = received;
        }

        @Override
        public void handle(List<Order> orders) {
            received.complete(orders);
        }
    }

    static class Beans {
        final CompletableFuture<Object> received = new CompletableFuture<>();

        @Bean
        DataSource dataSource() {
            return new DriverManagerDataSource("jdbc:hsqldb:mem:generics;hsqldb.tx=mvcc", "SA", "");
        }

        @Bean
        @Lazy
        BatchHandler<Order> handler() {
            return new OrderHandler(received);
        }
    }

    @Test
    void aLazyBeanDeclaredAsAGenericInterfaceGetsItsArgumentsAsDeclared() throws Exception {
        try (var context = App.durable(Beans.class).start()) {
            context.getBean("handler", OrderHandler.class).handle(List.of(new Order(7)));

            assertThat(context.getBean(Beans.class).received.get(60, TimeUnit.SECONDS))
                    .isEqualTo(List.of(new Order(7)));
        }
    }
}
