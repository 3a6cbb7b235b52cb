package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.AbstractReactiveTransactionManager;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

class ReactiveTransactionsTest {

    @SuppressWarnings("serial")
    static class Reactive extends AbstractReactiveTransactionManager {
        @Override
        protected Object doGetTransaction(TransactionSynchronizationManager synchronizations) {
            return new Object();
        }

        @Override
        protected Mono<Void> doBegin(
                TransactionSynchronizationManager synchronizations,
                Object transaction,
                TransactionDefinition definition) {
            return Mono.empty();
        }

        @Override
        protected Mono<Void> doCommit(
                TransactionSynchronizationManager synchronizations, GenericReactiveTransaction status) {
            return Mono.empty();
        }

        @Override
        protected Mono<Void> doRollback(
                TransactionSynchronizationManager synchronizations, GenericReactiveTransaction status) {
            return Mono.empty();
        }
    }

    @Test
    void aCallThatMayBeInAReactiveTransactionIsRefused() {
        try (var context = App.durable(
                        DurableTransactionsTest.Sources.class,
                        DurableTransactionsTest.Jdbc.class,
                        Shop.Mail.class,
                        Reactive.class)
                .with("url=jdbc:hsqldb:mem:" + UUID.randomUUID() + ";hsqldb.tx=mvcc")
                .start()) {
            Shop.Mail mail = context.getBean(Shop.Mail.class);
            TransactionalOperator reactive = TransactionalOperator.create(context.getBean(Reactive.class));
            PlatformTransactionManager blocking = context.getBean("manager", PlatformTransactionManager.class);

            for (IntConsumer call : List.<IntConsumer>of(mail::durable, mail::afterCommit)) {
                for (Mono<?> start : List.of(Mono.just(0), Mono.delay(Duration.ofMillis(1)))) {
                    assertThatIllegalStateException()
                            .isThrownBy(start.doOnNext(any -> call.accept(0)).as(reactive::transactional)::block)
                            .withMessageContaining("reactive");
                }
                call.accept(1);
                Mono.fromRunnable(() -> Shop.commit(blocking, () -> call.accept(2)))
                        .block();
                Mono.fromRunnable(() -> mail.now(() -> call.accept(3))).block();
            }

            await().untilAsserted(() -> assertThat(mail.sent()).containsExactlyInAnyOrder(1, 1, 2, 2, 3, 3));
        }
    }
}
