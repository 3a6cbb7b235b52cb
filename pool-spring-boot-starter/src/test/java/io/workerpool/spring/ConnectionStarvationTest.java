package io.workerpool.spring;

import static io.workerpool.spring.Shop.CONNECTIONS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.workerpool.PoolFullException;
import io.workerpool.Task;
import io.workerpool.spring.Shop.Committed;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Fifty requests, ten connections, and a pool that is full. */
class ConnectionStarvationTest {

    private static final int THREADS = 50;
    private static final int WORKERS = 8;
    private static final int QUEUE = 20;

    private static Postgres postgres;

    private final AtomicInteger ran = new AtomicInteger();
    private final AtomicInteger deepest = new AtomicInteger();
    private final Queue<String> refusals = new ConcurrentLinkedQueue<>();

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

    private static Shop open(String kind, String submitTimeout) throws Exception {
        String pool = "pool.instances.default.";
        String[] settings = {pool + "capacity=" + WORKERS, pool + "queue-capacity=" + QUEUE, pool + submitTimeout};
        return new Shop(postgres.newDatabase(), kind, settings);
    }

    private static Shop open() throws Exception {
        return open("plain", "idle-timeout=1m");
    }

    @ParameterizedTest
    @CsvSource({
        "afterCommit, plain, idle-timeout=1m",
        "afterCommit, jpa, submit-timeout=1s",
        "inside, plain, idle-timeout=1m",
        "listener, plain, idle-timeout=1m",
        "listener, jpa, submit-timeout=0"
    })
    void tasksGetConnectionsAndEveryCommittedCallRuns(String way, String kind, String setting) throws Exception {
        try (Shop shop = open(kind, setting)) {
            Runnable task = () -> {
                shop.jdbc.execute("select pg_sleep(0.005)");
                ran.incrementAndGet();
            };
            Consumer<Runnable> call = switch (way) {
                case "afterCommit" -> shop.mail::afterCommit;
                case "inside" -> shop.mail::now;
                default -> work -> shop.context.publishEvent(new Committed(() -> shop.mail.now(work)));
            };

            // Starved workers would end a task only when a wait for a connection times out, after 30 s.
            Shop.together(THREADS, id -> {
                while (ran.get() < 500) {
                    order(shop, id, () -> call.accept(task));
                }
            });

            assertThat(shop.pool.awaitIdle(Duration.ofMinutes(1))).isTrue();
            assertThat(shop.takeOrders()).hasSize(ran.get());
            assertThat(shop.pool.stats().failed()).isZero();
            assertThat(deepest.get()).isLessThanOrEqualTo(WORKERS + QUEUE + 3 * CONNECTIONS);
            if (!setting.equals("submit-timeout=0")) {
                assertThat(refusals).anyMatch(refusal -> refusal.contains("waiting for database connections"));
            }
        }
    }

    @Test
    void nobodyIsRefusedWhereTheTasksNeedNoConnection() throws Exception {
        try (Shop shop = open();
                var gate = new Gate()) {
            IntStream.range(0, WORKERS + QUEUE).forEach(unused -> shop.pool.addTask(gate::pass));
            FutureTask<Void> requests =
                    inBackground(() -> Shop.together(THREADS, id -> order(shop, id, () -> shop.mail.afterCommit(id))));

            await().during(Duration.ofSeconds(2)).until(() -> shop.pool.stats().waitingSubmitters() == CONNECTIONS);
            assertThat(shop.takeOrders())
                    .as("orders committed before there was room")
                    .isEmpty();
            gate.open();

            requests.get();
            assertThat(refusals).isEmpty();
            assertThat(shop.takeSent()).hasSize(THREADS);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct", "joined", "new", "chained"})
    void aListenersCallIsAcceptedAndTheNextTransactionsOfItsKindAreRefused(String way) throws Exception {
        try (Shop shop = open("plain", "submit-timeout=0");
                var gate = new Gate()) {
            IntStream.range(0, WORKERS + QUEUE).forEach(unused -> shop.pool.addTask(gate::pass));
            TransactionTemplate separate = new TransactionTemplate(shop.manager);
            separate.setName("separate");
            separate.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
            Runnable call = () -> shop.mail.now(ran::incrementAndGet);
            Runnable listener = switch (way) {
                case "joined" -> () -> shop.commit(() -> shop.mail.afterCommit(ran::incrementAndGet));
                case "new" -> () -> separate.executeWithoutResult(status -> call.run());
                case "chained" ->
                    () -> separate.executeWithoutResult(status -> shop.context.publishEvent(new Committed(call)));
                default -> call;
            };

            IntStream.range(0, 10)
                    .forEach(id -> order(shop, id, () -> shop.context.publishEvent(new Committed(listener))));
            order(
                    shop,
                    10,
                    () -> TransactionSynchronizationManager.registerSynchronization(
                            new TransactionSynchronization() {}));
            Shop.rollBack(shop.manager, () -> shop.context.publishEvent(new Shop.Completed(call)));
            gate.open();

            assertThat(shop.pool.awaitIdle(Duration.ofMinutes(1))).isTrue();
            assertThat(shop.takeOrders()).containsExactlyInAnyOrder(0, 10);
            assertThat(ran).hasValue(1);
        }
    }

    @Test
    void aTransactionWhoseLockTheTasksNeedCommitsBeforeItWaits() throws Exception {
        try (Shop shop = open()) {
            shop.observer.execute("create table stock as select 0 as sold");
            Runnable sell = () -> shop.jdbc.update("update stock set sold = sold + 1");

            shop.commit(() -> {
                sell.run();
                IntStream.range(0, WORKERS + QUEUE).forEach(unused -> shop.mail.now(sell));
                shop.mail.afterCommit(sell);
            });

            assertThat(shop.pool.awaitIdle(Duration.ofMinutes(1))).isTrue();
            assertThat(shop.observer.queryForObject("select sold from stock", Integer.class))
                    .isEqualTo(WORKERS + QUEUE + 2);
        }
    }

    @Test
    void aCallThatIsCommittedWhileThePoolClosesRuns() throws Exception {
        try (Shop shop = open()) {
            shop.observer.execute("""
                    create function await_lock() returns trigger language plpgsql
                        as 'begin perform pg_advisory_xact_lock(1); return null; end';
                    create constraint trigger slow_commit after insert on orders initially deferred
                        for each row execute function await_lock()""");
            FutureTask<Void> request;
            try (var blocker = shop.observer.getDataSource().getConnection();
                    var statement = blocker.createStatement()) {
                statement.execute("select pg_advisory_lock(1)");
                request = inBackground(() -> order(shop, 1, () -> shop.mail.afterCommit(1)));
                await().until(() -> !shop.observer
                        .queryForList("select 1 from pg_locks where not granted")
                        .isEmpty());
                shop.pool.shutdown();
            }

            request.get();
            assertThat(shop.takeSent()).containsExactly(1);
        }
    }

    private void order(Shop shop, int id, Runnable call) {
        try {
            shop.commit(() -> {
                shop.order(id);
                call.run();
            });
        } catch (PoolFullException refusal) {
            refusals.add(refusal.getMessage());
        }
        deepest.accumulateAndGet(shop.pool.queueDepth(), Math::max);
    }

    private static FutureTask<Void> inBackground(Task work) {
        FutureTask<Void> future = new FutureTask<>(() -> {
            work.run();
            return null;
        });
        new Thread(future).start();
        return future;
    }
}
