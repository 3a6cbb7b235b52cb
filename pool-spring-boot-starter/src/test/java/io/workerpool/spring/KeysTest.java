package io.workerpool.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import io.workerpool.Pool;
import io.workerpool.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.support.TransactionTemplate;

class KeysTest {

    record Order(String id) {}

    interface Shipping {
        @PooledAsync(key = "#order.id")
        CompletableFuture<?> ship(Order order);
    }

    static class Orders implements Shipping {
        @Override
        public CompletableFuture<?> ship(Order renamed) {
            return completedFuture(null);
        }

        @PooledAsync(key = "#key")
        void run(Object key, Task body) throws Exception {
            body.run();
        }

        @PooledAsync(key = "#p1.id")
        CompletableFuture<?> byPosition(int unused, Order order) {
            return completedFuture(null);
        }

        @PooledAsync(key = "${order.key:#a0}")
        CompletableFuture<?> byPlaceholder(String id) {
            return completedFuture(null);
        }

        @PooledAsync(key = "{#tenant, T(Math).abs(#ids.?[#this < 0][0])}")
        CompletableFuture<?> byTwo(String tenant, List<Integer> ids) {
            return completedFuture(null);
        }

        @PooledAsync(key = "{tenant: #headers[tenant], ids: #orders.![id.concat(id)]}")
        CompletableFuture<?> byBareNames(Map<String, String> headers, List<Order> orders) {
            return completedFuture(null);
        }

        @PooledAsync(key = "#key", keyLimit = 2)
        CompletableFuture<?> twoAtOnce(String key, Task body) throws Exception {
            body.run();
            return completedFuture(null);
        }

        @PooledAsync(key = "#id.get()", afterCommit = true)
        CompletableFuture<?> afterCommit(AtomicReference<String> id) {
            return completedFuture(null);
        }

        @PooledAsync(key = "#id.get()", afterCommit = true)
        void runAfterCommit(AtomicReference<String> id, CompletableFuture<?> ran) {
            ran.complete(null);
        }
    }

    private static ConfigurableApplicationContext context;
    private static Orders orders;
    private static Pool pool;

    @BeforeAll
    static void start() {
        context = App.fullyConfigured(Orders.class)
                .with("pool.defaults.capacity=3")
                .start();
        orders = context.getBean(Orders.class);
        pool = context.getBean(Pool.class);
    }

    @AfterEach
    void settle() throws InterruptedException {
        assertThat(pool.awaitIdle(Duration.ofMinutes(1))).isTrue();
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    /** Takes all workers but one, so that a call that was free to start has ended before a later task does. */
    private static void assertHasKey(Object key, Supplier<CompletableFuture<?>> call) throws Exception {
        try (var gate = new Gate()) {
            pool.withKey(key).addTask(gate::pass);
            pool.addTask(gate::pass);
            CompletableFuture<?> held = call.get();
            pool.submitTask(() -> {}).get();

            assertThat(held).isNotDone();
            gate.open();
            held.get();
        }
    }

    @Test
    void callsWithEqualKeysKeepTheirOrderWhileOthersPass() throws Exception {
        List<Integer> ran = new CopyOnWriteArrayList<>();
        try (var gate = new Gate()) {
            orders.run(new Order("a"), gate::pass);
            for (int index = 0; index < 5; index++) {
                int number = index;
                orders.run(new Order("a"), () -> ran.add(number));
            }
            orders.ship(new Order("b")).get();
            assertThat(ran).isEmpty();
        }
        settle();

        assertThat(ran).containsExactly(0, 1, 2, 3, 4);
    }

    @Test
    void aParameterIsFoundByTheAnnotatedMethodsNameOrByPosition() throws Exception {
        assertHasKey("a", () -> orders.ship(new Order("a")));
        assertHasKey("b", () -> orders.byPosition(0, new Order("b")));
        assertHasKey("c", () -> orders.byPlaceholder("c"));
        assertHasKey(new ArrayList<Object>(List.of("d", 7)), () -> orders.byTwo("d", List.of(1, -7)));
    }

    @EnableScheduling
    static class Report {
        private final Gate gate;

        Report(Gate gate) {
            this.gate = gate;
        }

        @Scheduled(fixedDelay = 5)
        @PooledAsync(key = "'report'")
        void write() throws InterruptedException {
            gate.pass();
        }
    }

    @Test
    void aConstantKeyKeepsScheduledRunsFromOverlapping() throws Exception {
        Gate gate = new Gate();
        try (var own = App.of(Report.class)
                        .withBean("gate", gate)
                        .with("pool.defaults.capacity=3", "pool.defaults.queue-capacity=100000")
                        .start();
                gate) {
            Pool reports = own.getBean(Pool.class);
            gate.awaitReached();
            await().until(() -> reports.stats().accepted() >= 4);

            // A run that was free to start would have started before this task, and the third would leave it no worker.
            reports.submitTask(() -> {}).get();
            await().until(() -> reports.stats().busyWorkers() == 1);
            assertThat(reports.stats().queueDepth()).isGreaterThanOrEqualTo(3);
        }
    }

    @PooledAsync(key = "#account")
    interface Ledger {
        void book(String account);
    }

    static class Books implements Ledger {
        @Override
        public void book(String renamed) {}
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aKeyOnAnInterfaceUsesItsNamesBehindEitherKindOfProxy(boolean subclass) {
        try (var own = App.of(Books.class)
                .with("spring.aop.proxy-target-class=" + subclass)
                .start()) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> own.getBean(Ledger.class).book(null))
                    .withMessageContaining("\"#account\" is null");
        }
    }

    @Test
    void aBareNameMayBeAMapsKeyOrAnElementsProperty() throws Exception {
        assertHasKey(
                Map.of("tenant", "acme", "ids", List.of("77")),
                () -> orders.byBareNames(Map.of("tenant", "acme"), List.of(new Order("7"))));
    }

    @Test
    void anArgumentIsNeverItselfEvaluated() throws Exception {
        for (String text : List.of("1 + 1", "#{1 + 1}", "${pool.defaults.capacity}")) {
            assertHasKey(text, () -> orders.ship(new Order(text)));
            assertHasKey(text, () -> orders.byPlaceholder(text));
        }
    }

    @Test
    void aKeyLimitLetsThatManyRun() throws Exception {
        try (var first = new Gate();
                var second = new Gate()) {
            CompletableFuture<?> running = orders.twoAtOnce("a", first::pass);
            CompletableFuture<?> alsoRunning = orders.twoAtOnce("a", second::pass);
            CompletableFuture<?> third = orders.twoAtOnce("a", () -> {});
            first.awaitReached();
            second.awaitReached();
            pool.submitTask(() -> {}).get();
            assertThat(third).isNotDone();

            second.open();
            CompletableFuture.allOf(alsoRunning, third).get();
            assertThat(running).isNotDone();
        }
    }

    @Test
    void anUnusableKeyIsThrownToTheCallerAndNothingIsAccepted() {
        long accepted = pool.stats().accepted();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> orders.ship(new Order(null)))
                .withMessageContainingAll("Orders.ship(Order)", "\"#order.id\" is null");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> orders.ship(null))
                .withMessageContaining("could not be evaluated");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> orders.run(new byte[1], () -> {}))
                .withMessageContaining("is an array");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> orders.afterCommit(new AtomicReference<>()))
                .withMessageContaining("is null");
        assertThat(pool.stats().accepted()).isEqualTo(accepted);
    }

    @Test
    void afterACommitTheKeyIsTheOneOfTheCall() throws Exception {
        TransactionTemplate transaction = context.getBean(TransactionTemplate.class);

        assertHasKey(
                "a",
                () -> transaction.execute(status -> {
                    var id = new AtomicReference<>("a");
                    CompletableFuture<?> call = orders.afterCommit(id);
                    id.set("changed");
                    return call;
                }));
        assertHasKey(
                "b",
                () -> transaction.execute(status -> {
                    var id = new AtomicReference<>("b");
                    CompletableFuture<?> ran = new CompletableFuture<>();
                    orders.runAfterCommit(id, ran);
                    id.set("changed");
                    return ran;
                }));
    }
}
