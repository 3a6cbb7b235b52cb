package io.workerpool.spring;

import static io.workerpool.spring.Shop.CONNECTIONS;
import static io.workerpool.spring.Shop.commit;
import static io.workerpool.spring.Shop.rollBack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_SUPPORTS;
import static org.springframework.transaction.support.TransactionSynchronizationManager.bindResource;
import static org.springframework.transaction.support.TransactionSynchronizationManager.getResource;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;
import static org.springframework.transaction.support.TransactionSynchronizationManager.unbindResource;

import io.workerpool.spring.Shop.Committed;
import io.workerpool.spring.Shop.Completed;
import io.workerpool.spring.Shop.Placed;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionTimedOutException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Each case runs on three times as many threads as there are connections. Ten of them meet while they hold one each, so
 * a thread that asked for a second connection would never get it.
 */
class ConcurrentTransactionsTest {

    private static final int THREADS = 3 * CONNECTIONS;
    private static final List<Integer> ALL = IntStream.range(0, THREADS).boxed().toList();
    private static final List<Integer> NONE = List.of();

    private static Postgres postgres;

    private final Phaser allConnectionsHeld = new Phaser(CONNECTIONS);
    private Shop shop;

    @BeforeAll
    static void startServer() throws Exception {
        postgres = Postgres.create();
    }

    @AfterAll
    static void stopServer() {
        if (postgres != null) {
            postgres.close();
        }
    }

    private Shop open(String kind, boolean autoCommit) throws Exception {
        shop = new Shop(postgres.newDatabase(), kind, "auto-commit=" + autoCommit, "patience=20000");
        return shop;
    }

    @ParameterizedTest
    @CsvSource({"plain, true", "plain, false", "jpa, true", "jpa, false"})
    void aCallRunsIfEveryTransactionAroundItCommits(String kind, boolean autoCommit) throws Exception {
        try (var unused = open(kind, autoCommit)) {
            for (IntConsumer call : List.<IntConsumer>of(shop.mail::durable, shop.mail::afterCommit)) {
                inOneTransaction(call);
                fromListenersAndCallbacks(call);
                inNestedManagers(call, shop.manager("elsewhere"));
                inNestedManagers(call, shop.manager("broker"));
                inNestedManagers(call, new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));
                withoutSynchronization(call);
            }
            inOneTransaction(id -> shop.context.publishEvent(new Placed(id)));
        }
    }

    private void inOneTransaction(IntConsumer call) throws Exception {
        expect(ALL, ALL, id -> shop.commit(() -> order(id, call)));
        expect(NONE, NONE, id -> rollBack(shop.manager, () -> order(id, call)));
    }

    private void fromListenersAndCallbacks(IntConsumer call) throws Exception {
        expect(ALL, ALL, id -> shop.commit(() -> order(id, same -> beforeCommit(() -> call.accept(id)))));
        expect(ALL, ALL, id -> shop.commit(() -> order(id, same -> onCommit(() -> call.accept(id)))));
        expect(ALL, ALL, id -> shop.commit(() -> order(id, same -> afterCommit(() -> call.accept(id)))));
        expect(ALL, NONE, id -> rollBack(shop.manager, () -> order(id, same -> onCompletion(() -> call.accept(id)))));
        expect(
                ALL,
                ALL,
                id -> shop.commit(() -> order(id, same -> onCommit(() -> shop.commit(() -> call.accept(id))))));
        expect(
                NONE,
                ALL,
                id -> shop.commit(() ->
                        order(id, same -> onCommit(() -> rollBack(shop.manager, () -> call.accept(id))))));
        expect(
                ALL,
                ALL,
                id -> shop.commit(() ->
                        order(id, same -> onCommit(() -> with(PROPAGATION_NOT_SUPPORTED, () -> call.accept(id))))));
        expect(
                ALL,
                ALL,
                id -> shop.commit(() -> order(
                        id,
                        same -> onCommit(() -> {
                            failAStatement();
                            call.accept(id);
                        }))));
        TransactionTemplate reading = new TransactionTemplate(shop.manager);
        reading.setReadOnly(true);
        expect(
                ALL,
                NONE,
                id -> reading.executeWithoutResult(status -> {
                    holdConnection();
                    onCommit(() -> call.accept(id));
                }));
        expect(
                ALL,
                NONE,
                id -> with(PROPAGATION_SUPPORTS, () -> {
                    holdConnection();
                    call.accept(id);
                }));
    }

    private void inNestedManagers(IntConsumer call, PlatformTransactionManager inner) throws Exception {
        expect(ALL, ALL, id -> shop.commit(() -> order(id, same -> commit(inner, () -> call.accept(id)))));
        expect(NONE, ALL, id -> shop.commit(() -> order(id, same -> rollBack(inner, () -> call.accept(id)))));
        expect(NONE, NONE, id -> rollBack(shop.manager, () -> order(id, same -> commit(inner, () -> call.accept(id)))));
        if (!(inner instanceof Shop.Broker)) {
            IntConsumer late = id -> commit(inner, () -> beforeCompletion(() -> call.accept(id)));
            expect(ALL, ALL, id -> shop.commit(() -> order(id, late)));
            expect(NONE, NONE, id -> rollBack(shop.manager, () -> order(id, late)));
        }
    }

    private void withoutSynchronization(IntConsumer call) throws Exception {
        PlatformTransactionManager manager = shop.manager("unsynchronized");
        expect(ALL, ALL, id -> commit(manager, () -> order(id, call)));
        expect(NONE, NONE, id -> rollBack(manager, () -> order(id, call)));
        TransactionTemplate nested = new TransactionTemplate(manager);
        nested.setPropagationBehavior(PROPAGATION_NESTED);
        expect(
                ALL,
                ALL,
                id -> commit(manager, () -> {
                    order(id, call);
                    nested.executeWithoutResult(status -> {
                        call.accept(-1);
                        status.setRollbackOnly();
                    });
                }));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void withOpenInViewACallUsesTheRequestsConnection(boolean autoCommit) throws Exception {
        try (var unused = open("jpa", autoCommit)) {
            EntityManagerFactory factory = shop.context.getBean(EntityManagerFactory.class);
            expect(ALL, ALL, id -> {
                try (EntityManager session = factory.createEntityManager()) {
                    bindResource(factory, new EntityManagerHolder(session));
                    shop.commit(() -> order(id, same -> {}));
                    shop.mail.durable(id);
                    rollBack(shop.manager, () -> shop.mail.durable(-1));
                } finally {
                    unbindResource(factory);
                }
            });
        }
    }

    @Test
    void aDurableListenerIsStoredInThePublishingTransaction() throws Exception {
        try (var unused = open("plain", true)) {
            shop.pool.pause();
            shop.commit(() -> {
                shop.order(1);
                shop.context.publishEvent(new Placed(1));
            });

            // PostgreSQL stamps each row with the transaction that wrote it.
            assertThat(shop.observer.queryForList("select xmin::text from pool_calls"))
                    .isEqualTo(shop.observer.queryForList("select xmin::text from orders"));

            shop.observer.execute("alter table pool_calls add check (task_name <> 'placed') not valid");
            assertThatThrownBy(() -> shop.commit(() -> {
                        shop.order(2);
                        shop.context.publishEvent(new Placed(2));
                    }))
                    .isInstanceOf(DataAccessException.class);
            assertThat(shop.takeOrders()).containsExactly(1);
        }
    }

    @Test
    void aTransactionThatTimesOutWhileItStoresItsListenerRollsBack() throws Exception {
        try (var unused = open("plain", true)) {
            assertThatThrownBy(() -> shop.commit(() -> {
                        shop.order(1);
                        shop.context.publishEvent(new Placed(1));
                        ((ConnectionHolder) getResource(shop.jdbc.getDataSource())).setTimeoutInMillis(-1);
                    }))
                    .hasCauseInstanceOf(TransactionTimedOutException.class);

            assertThat(shop.takeOrders()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "jpa"})
    void aCommitThatPostgresTurnsIntoARollbackReleasesNoCall(String kind) throws Exception {
        try (var unused = open(kind, true)) {
            expect(
                    NONE,
                    NONE,
                    id -> shop.commit(() -> {
                        order(id, shop.mail::afterCommit);
                        shop.mail.durable(id);
                        failAStatement();
                    }));
        }
    }

    @Test
    void aBrokersTransactionAroundTheDatabasesDecidesOnlyAboutCallsInMemory() throws Exception {
        try (var unused = open("plain", true)) {
            PlatformTransactionManager broker = shop.manager("broker");
            expect(ALL, ALL, id -> commit(broker, () -> shop.commit(() -> order(id, shop.mail::afterCommit))));
            expect(NONE, ALL, id -> rollBack(broker, () -> shop.commit(() -> order(id, shop.mail::afterCommit))));
            expect(ALL, ALL, id -> rollBack(broker, () -> shop.commit(() -> order(id, shop.mail::durable))));
            expect(
                    NONE,
                    NONE,
                    id -> rollBack(broker, () -> {
                        shop.mail.afterCommit(id);
                        assertThatIllegalStateException()
                                .isThrownBy(() -> shop.mail.durable(id))
                                .withMessageContaining("primary DataSource");
                    }));
        }
    }

    @Test
    void aTransactionThatCannotBeFollowedRefusesCallsInMemory() throws Exception {
        try (var unused = open("plain", true)) {
            var noBean = new DataSourceTransactionManager(shop.context.getBean(DataSource.class));
            IntConsumer refused = id -> assertThatIllegalStateException()
                    .isThrownBy(() -> shop.mail.afterCommit(id))
                    .withMessageContaining("manager a bean");
            expect(ALL, ALL, id -> commit(noBean, () -> order(id, shop.mail::afterCommit)));
            expect(NONE, NONE, id -> rollBack(noBean, () -> order(id, shop.mail::afterCommit)));
            expect(
                    NONE,
                    ALL,
                    id -> commit(
                            noBean,
                            () -> order(id, same -> commit(shop.manager("elsewhere"), () -> refused.accept(id)))));

            noBean.setTransactionSynchronization(DataSourceTransactionManager.SYNCHRONIZATION_NEVER);
            expect(NONE, ALL, id -> commit(noBean, () -> order(id, refused)));
            expect(NONE, NONE, id -> rollBack(noBean, () -> order(id, shop.mail::durable)));
            expect(ALL, ALL, id -> commit(noBean, () -> order(id, shop.mail::durable)));
        }
    }

    private void expect(List<Integer> calls, List<Integer> orders, IntConsumer request) throws Exception {
        Shop.together(THREADS, request);
        assertThat(shop.takeSent()).as("the calls that ran").containsExactlyInAnyOrderElementsOf(calls);
        assertThat(shop.takeOrders()).as("the committed orders").containsExactlyInAnyOrderElementsOf(orders);
    }

    private void order(int id, IntConsumer call) {
        shop.order(id);
        allConnectionsHeld.arriveAndAwaitAdvance();
        call.accept(id);
    }

    private void holdConnection() {
        shop.jdbc.execute("select 1");
        allConnectionsHeld.arriveAndAwaitAdvance();
    }

    private void failAStatement() {
        assertThatThrownBy(() -> shop.jdbc.execute("select 1 / 0")).isInstanceOf(DataAccessException.class);
    }

    private void with(int propagation, Runnable work) {
        TransactionTemplate template = new TransactionTemplate(shop.manager);
        template.setPropagationBehavior(propagation);
        template.executeWithoutResult(status -> work.run());
    }

    private void onCommit(Runnable listener) {
        shop.context.publishEvent(new Committed(listener));
    }

    private void onCompletion(Runnable listener) {
        shop.context.publishEvent(new Completed(listener));
    }

    private static void beforeCommit(Runnable callback) {
        registerSynchronization(new TransactionSynchronization() {
            @Override
            public void beforeCommit(boolean readOnly) {
                callback.run();
            }
        });
    }

    private static void beforeCompletion(Runnable callback) {
        registerSynchronization(new TransactionSynchronization() {
            @Override
            public void beforeCompletion() {
                callback.run();
            }
        });
    }

    private static void afterCommit(Runnable callback) {
        registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                callback.run();
            }
        });
    }
}
