package io.workerpool.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.workerpool.Pool;
import io.workerpool.PoolFullException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class AfterCommitTest {

    static class Receipts {
        @PooledAsync(afterCommit = true)
        CompletableFuture<Object> call(Callable<?> body) throws Exception {
            return completedFuture(body.call());
        }

        @PooledAsync(afterCommit = true)
        void run(Runnable body) {
            body.run();
        }
    }

    static class Witness implements PooledFailureHandler {
        final List<Throwable> failures = new CopyOnWriteArrayList<>();

        @Override
        public void handle(Throwable failure, Method method, Object[] arguments) {
            failures.add(failure);
        }

        @TransactionalEventListener
        void afterCommit(Committed event) {
            event.reaction().run();
        }
    }

    record Committed(Runnable reaction) {}

    private static ConfigurableApplicationContext context;
    private static Receipts receipts;
    private static Pool pool;
    private static JdbcTemplate database;
    private static TransactionTemplate transaction;

    private final AtomicInteger runs = new AtomicInteger();

    @BeforeAll
    static void start() {
        context = App.fullyConfigured(Receipts.class, Witness.class)
                .with(
                        "pool.instances.default.capacity=1",
                        "pool.instances.default.queue-capacity=2",
                        "pool.instances.default.submit-timeout=0",
                        "pool.instances.wide.capacity=16",
                        "pool.instances.wide.queue-capacity=10000")
                .start();
        receipts = context.getBean(Receipts.class);
        pool = context.getBean(Pools.class).get("default");
        database = context.getBean(JdbcTemplate.class);
        transaction = context.getBean(TransactionTemplate.class);
        database.execute("create table orders (id int)");
    }

    @AfterEach
    void settle() throws InterruptedException {
        assertThat(pool.awaitIdle(Duration.ofMinutes(1))).isTrue();
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    private static CompletableFuture<Object> call(Callable<?> body) {
        try {
            return receipts.call(body);
        } catch (Exception thrown) {
            throw new AssertionError("The caller got an exception", thrown);
        }
    }

    private int settledRuns() throws InterruptedException {
        settle();
        return runs.get();
    }

    @Test
    void itRunsAfterTheCommitAndSeesTheRow() {
        long acceptedBefore = pool.stats().accepted();
        CompletableFuture<Object> rows = transaction.execute(status -> {
            database.update("insert into orders values (1)");
            CompletableFuture<Object> held =
                    call(() -> database.queryForObject("select count(*) from orders where id = 1", Integer.class));
            assertThat(pool.stats().accepted()).isEqualTo(acceptedBefore);
            return held;
        });

        assertThat(rows.join()).isEqualTo(1);
    }

    @Test
    void afterARollbackItNeverRunsAndItsFutureIsCancelled() throws Exception {
        CompletableFuture<Object> future = transaction.execute(status -> {
            status.setRollbackOnly();
            receipts.run(runs::incrementAndGet);
            return call(runs::incrementAndGet);
        });

        assertThat(future).isCancelled();
        assertThat(settledRuns()).isZero();
    }

    @Test
    void withNoTransactionItRunsAtOnce() throws Exception {
        receipts.run(runs::incrementAndGet);

        assertThat(call(runs::incrementAndGet).get()).isEqualTo(2);
    }

    @Test
    void fromAnAfterCommitListenerOrCallbackItRunsExactlyOnce() throws Exception {
        transaction.executeWithoutResult(status -> {
            context.publishEvent(new Committed(() -> receipts.run(runs::incrementAndGet)));
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    receipts.run(() -> runs.addAndGet(10));
                }
            });
        });

        assertThat(settledRuns()).isEqualTo(11);
    }

    @ParameterizedTest
    @ValueSource(ints = {TransactionDefinition.PROPAGATION_NESTED, TransactionDefinition.PROPAGATION_REQUIRES_NEW})
    void anInnerRollbackCancelsOnlyTheInnerCall(int propagation) throws Exception {
        TransactionTemplate inner = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
        inner.setPropagationBehavior(propagation);
        transaction.executeWithoutResult(outer -> {
            receipts.run(runs::incrementAndGet);
            inner.executeWithoutResult(status -> {
                receipts.run(() -> runs.addAndGet(10));
                status.setRollbackOnly();
            });
        });

        assertThat(settledRuns()).isOne();
    }

    @Test
    void aCommitOfUnknownOutcomeFailsTheCall() throws Exception {
        List<CompletableFuture<Object>> futures = new ArrayList<>();
        assertThatThrownBy(() -> transaction.executeWithoutResult(status -> {
            futures.add(call(runs::incrementAndGet));
            assertThatCode(DataSourceUtils.getConnection(database.getDataSource())::close)
                    .doesNotThrowAnyException();
        }));

        assertThatThrownBy(futures.get(0)::get).hasMessageContaining("unknown whether its transaction committed");
        assertThat(settledRuns()).isZero();
    }

    @Test
    void itHasTheContextOfTheCallNotOfTheCommit() {
        CompletableFuture<Object> seen = transaction.execute(status -> {
            ContextTest.become("ann");
            CompletableFuture<Object> held = call(() -> MDC.get("order") + " "
                    + SecurityContextHolder.getContext().getAuthentication().getName());
            ContextTest.become("bob");
            return held;
        });

        assertThat(seen.join()).isEqualTo("ann ann");
        assertThat(pool.submit(() -> MDC.get("order")).join()).isEqualTo("bob");
    }

    @Test
    void aStageOfAHeldCallHasTheContextOfTheThreadThatAttachedIt() {
        CompletableFuture<String> seen = transaction.execute(status -> {
            ContextTest.become("ann");
            CompletableFuture<String> stage = call(() -> "sent").thenApply(sent -> MDC.get("order"));
            ContextTest.become("bob");
            return stage;
        });

        assertThat(seen.join()).isEqualTo("ann");
        assertThat(MDC.get("order")).isEqualTo("bob");
    }

    @Test
    void aRefusalComesBeforeTheCommitAndRollsItBack() throws Exception {
        List<CompletableFuture<Object>> futures = new ArrayList<>();
        try (var gate = new Gate()) {
            IntStream.range(0, 3).forEach(unused -> pool.addTask(gate::pass));

            assertThatThrownBy(() -> transaction.executeWithoutResult(status -> {
                        database.update("insert into orders values (2)");
                        futures.add(call(runs::incrementAndGet));
                    }))
                    .isInstanceOf(PoolFullException.class);
        }

        assertThat(futures.get(0)).isCancelled();
        assertThat(database.queryForList("select id from orders where id = 2")).isEmpty();
        assertThat(settledRuns()).isZero();
    }

    @Test
    void committedCallsAllEnterThoughThereIsRoomForOne() throws Exception {
        try (var gate = new Gate()) {
            IntStream.range(0, 2).forEach(unused -> pool.addTask(gate::pass));

            transaction.executeWithoutResult(
                    status -> IntStream.range(0, 20).forEach(unused -> receipts.run(runs::incrementAndGet)));
        }

        assertThat(settledRuns()).isEqualTo(20);
    }

    @Test
    void withNoTransactionARefusalGoesToTheFutureOrTheHandler() {
        try (var gate = new Gate()) {
            IntStream.range(0, 3).forEach(unused -> pool.addTask(gate::pass));

            receipts.run(runs::incrementAndGet);

            assertThatThrownBy(call(runs::incrementAndGet)::get).hasCauseInstanceOf(PoolFullException.class);
            assertThat(context.getBean(Witness.class).failures).singleElement().isInstanceOf(PoolFullException.class);
        }
    }

    @Test
    void waitingInsideTheTransactionFailsAtOnceButAnotherThreadMayWait() throws Exception {
        FutureTask<Object> elsewhere = transaction.execute(status -> {
            CompletableFuture<Object> held = call(() -> "ran");
            for (CompletableFuture<?> stage : List.of(held, held.thenApply(String::valueOf))) {
                assertThatIllegalStateException()
                        .isThrownBy(stage::join)
                        .withMessageContaining("inside the transaction");
                assertThatIllegalStateException().isThrownBy(stage::get);
                assertThatIllegalStateException().isThrownBy(() -> stage.get(1, TimeUnit.HOURS));
            }
            FutureTask<Object> wait = new FutureTask<>(() -> held.get(1, TimeUnit.HOURS));
            Thread waiter = new Thread(wait);
            waiter.start();
            await().until(() -> waiter.getState() == Thread.State.TIMED_WAITING);
            return wait;
        });

        assertThat(elsewhere.get()).isEqualTo("ran");
    }

    @Test
    void cancellingWithdrawsTheCallBeforeTheCommitAndInterruptsItAfter() throws Exception {
        try (var gate = new Gate()) {
            CompletableFuture<Object> running = transaction.execute(status -> {
                call(runs::incrementAndGet).cancel(true);
                return call(() -> {
                    gate.pass();
                    return null;
                });
            });
            gate.awaitReached();

            assertThat(running.cancel(true)).isTrue();
            assertThat(running).isCancelled();
            // With the gate shut, only the interrupt lets the pool fall idle.
            assertThat(settledRuns()).isZero();
        }
    }

    @Test
    void theOnlyWorkerCanWaitForACallThatItsCommitReleased() {
        CompletableFuture<Object> parent = pool.submit(() -> {
            Object direct = transaction.execute(status -> call(() -> "direct")).get();
            return transaction
                    .execute(status -> call(() -> "derived").thenApply(text -> direct + " " + text))
                    .join();
        });

        assertThat(parent.join()).isEqualTo("direct derived");
    }

    @Test
    void childrenThatAreJoinedNeverShareTheirParentsTransactionOrThreadLocals() {
        Pool wide = context.getBean(Pools.class).get("wide");
        ThreadLocal<String> local = new ThreadLocal<>();
        Callable<Boolean> child =
                () -> TransactionSynchronizationManager.isActualTransactionActive() || local.get() != null;
        // A connection for each parent: waits for a connection pool are not ones that a pool can see.
        TransactionTemplate unpooled = new TransactionTemplate(
                new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:parents")));
        Callable<Boolean> parent = () -> unpooled.execute(status -> {
            local.set("parent");
            try {
                return Stream.generate(() -> wide.submit(child)).limit(10).toList().stream()
                        .anyMatch(CompletableFuture::join);
            } finally {
                local.remove();
            }
        });

        assertThat(Stream.generate(() -> wide.submit(parent)).limit(100).toList())
                .noneMatch(CompletableFuture::join);
    }
}
