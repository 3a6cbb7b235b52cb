package io.workerpool.spring;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.workerpool.Task;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** How stored calls get from the table to a pool, and their outcomes back. */
class DurableRunningTest {

    enum Kind {
        POSTGRESQL,
        HSQLDB
    }

    /** Ten heartbeats: a silent row is dead after six, and found within two more. */
    private static final Duration PAST_DEAD = ofSeconds(2);

    private static final Duration SEVERAL_POLLS = ofMillis(300);

    private static @Nullable Postgres server;

    private final List<DurableNode> nodes = new ArrayList<>();
    private final Gate gate = new Gate();
    private final List<Throwable> reported = new CopyOnWriteArrayList<>();
    private volatile Task whileReporting = () -> {};
    private String url = "";
    private JdbcTemplate table = new JdbcTemplate();

    @AfterEach
    void closeNodes() {
        gate.open();
        nodes.forEach(DurableNode::close);
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCallStartsWithoutAPollAndReturnsWithoutWaitingForRoom(Kind kind) throws Exception {
        use(kind);
        DurableNode node = start(number -> gate.pass(), "capacity=1", "queue-capacity=0", "durable.poll-interval=1h");
        node.store(1);
        gate.awaitReached();

        node.call(1);
        node.call(2);
        stays(SEVERAL_POLLS, () -> claimed() == 1 && rows() == 3);

        gate.open();
        awaitEmptyTable();
        node.call(3);
        awaitEmptyTable();
        assertThat(node.started).containsExactly(0, 1, 2, 3);
    }

    @ParameterizedTest
    @EnumSource
    void callsFollowTheirPoolsCapacityResizeAndPauseAndCountInItsMeters(Kind kind) throws Exception {
        use(kind);
        Set<String> threads = ConcurrentHashMap.newKeySet();
        Semaphore ends = new Semaphore(0);
        DurableNode node = start(
                number -> {
                    threads.add(Thread.currentThread().getName());
                    ends.acquire();
                },
                "capacity=2");
        node.pool.pause();
        node.store(20);
        stays(SEVERAL_POLLS, () -> count("version > 1") == 0);

        node.pool.resume();
        stays(SEVERAL_POLLS, () -> node.started.size() == 2 && count("version > 1") == 2);

        node.pool.resize(5, 100);
        stays(SEVERAL_POLLS, () -> node.started.size() == 5 && claimed() == 5);

        node.pool.resize(1, 100);
        ends.release(4);
        stays(SEVERAL_POLLS, () -> node.started.size() == 5 && claimed() == 1 && rows() == 16);

        ends.release(16);
        awaitEmptyTable();
        assertThat(node.started).hasSize(20).doesNotHaveDuplicates();
        assertThat(threads).allMatch(name -> name.startsWith("work-"));
        assertThat(node.context
                        .getBean(MeterRegistry.class)
                        .get("pool.tasks")
                        .tags("name", "work", "outcome", "succeeded")
                        .functionCounter()
                        .count())
                .isEqualTo(20);
    }

    @Test
    void callsUseAllOfTheRateLimitAndNothingIsClaimedBeyondIt() throws Exception {
        use(Kind.POSTGRESQL);
        DurableNode node = start(number -> {}, "capacity=2", "rate-limit.starts=15", "rate-limit.period=1h");
        node.store(40);
        stays(SEVERAL_POLLS, () -> node.started.size() == 15 && rows() == 25 && count("version > 1") == 0);
    }

    @Test
    void callsHeldByTheRateLimitGoOnWithoutAPoll() throws Exception {
        use(Kind.POSTGRESQL);
        DurableNode node =
                start(number -> {}, "rate-limit.starts=10", "rate-limit.period=100ms", "durable.poll-interval=1h");
        node.store(50);
        awaitEmptyTable();
        assertThat(node.started).hasSize(50);
    }

    @Test
    void aPoolThatWasQuickAWhileAgoClaimsNothingWhileItsWorkersAreTaken() throws Exception {
        use(Kind.POSTGRESQL);
        DurableNode node = start(number -> {}, "capacity=2", "durable.poll-interval=1h");
        for (int number = 0; number < 20; number++) {
            node.call(number);
            awaitEmptyTable();
        }
        node.pool.addTask(gate::pass);
        node.pool.addTask(gate::pass);
        await().until(() -> node.pool.stats().busyWorkers() == 2 && node.pool.queueDepth() == 0);

        node.store(5);
        stays(SEVERAL_POLLS, () -> count("version > 1") == 0);
    }

    @ParameterizedTest
    @EnumSource
    void aBodyThatIgnoresItsRunTimeoutKeepsItsRowUntilItReturns(Kind kind) throws Exception {
        use(kind);
        CompletableFuture<Boolean> release = new CompletableFuture<>();
        DurableNode node = start(number -> release.join(), "run-timeout=500ms", "retry.attempts=2", "retry.delay=1ms");
        try {
            node.call(7);
            stays(PAST_DEAD, () -> node.started.size() == 1 && count("picked and version = 2") == 1);
        } finally {
            release.complete(true);
        }
        awaitEmptyTable();
        assertThat(node.started).containsExactly(7, 7);
        assertThat(node.pool.stats().timedOut()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void aCallThatIsInterruptedSetsItsFlagAgainAndReturnsReleasesItsRow(Kind kind) throws Exception {
        use(kind);
        DurableNode node = start(
                number -> {
                    try {
                        gate.pass();
                    } catch (InterruptedException interrupt) {
                        Thread.currentThread().interrupt();
                    }
                },
                "shutdown-timeout=50ms",
                "durable.heartbeat=1h");
        node.call(1);
        gate.awaitReached();
        node.close();
        assertThat(count("not picked and execution_time <= current_timestamp")).isEqualTo(1);

        DurableNode next = start(number -> Thread.currentThread().interrupt(), "durable.heartbeat=1h");
        awaitEmptyTable();
        assertThat(next.started).containsExactly(1);
    }

    @ParameterizedTest
    @EnumSource
    void aCallThatOutlastsSeveralHeartbeatsWhileItsNodeClosesRunsOnce(Kind kind) throws Exception {
        use(kind);
        DurableNode closing = start(number -> gate.pass(), "shutdown-timeout=1m");
        closing.call(1);
        gate.awaitReached();
        DurableNode other = start(number -> {});

        Thread closer = new Thread(closing::close);
        closer.start();
        stays(PAST_DEAD, () -> count("picked and version = 2") == 1);
        gate.open();
        closer.join();

        assertThat(rows()).isZero();
        assertThat(closing.started).containsExactly(1);
        assertThat(other.started).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void rowsOfAnUnknownNameAreLeftAloneEvenWhenDead(Kind kind) throws Exception {
        use(kind);
        DurableNode node = start(number -> {}, "durable.heartbeat=50ms");
        node.pool.pause();
        node.store(3);
        List<String> ids = table.queryForList("select task_instance from pool_calls", String.class);
        String longAgo = "timestamp '2001-01-01 00:00:00+00:00'";
        table.update("update pool_calls set execution_time = " + longAgo);
        table.update("update pool_calls set task_name = 'newer' where task_instance <> ?", ids.get(0));
        table.update(
                "update pool_calls set picked = true, picked_by = 'gone', last_heartbeat = " + longAgo
                        + " where task_instance <> ?",
                ids.get(1));
        List<Map<String, Object>> before = rowsNamed("newer");

        node.pool.resume();
        // The dead row of a known name shows that the node has both searched for dead rows and claimed.
        stays(SEVERAL_POLLS, () -> node.started.size() == 1 && rows() == 2);
        node.close();

        assertThat(rowsNamed("newer")).hasSize(2).isEqualTo(before);
    }

    @ParameterizedTest
    @EnumSource
    void twoNodesShareABacklog(Kind kind) throws Exception {
        use(kind);
        DurableNode one = start(number -> gate.pass(), "capacity=3");
        DurableNode two = start(number -> gate.pass(), "capacity=2");
        one.store(200);
        stays(SEVERAL_POLLS, () -> one.started.size() == 3 && two.started.size() == 2 && claimed() == 5);

        gate.open();
        awaitEmptyTable();
        List<Integer> all = new ArrayList<>(one.started);
        all.addAll(two.started);
        assertThat(all).hasSize(200).doesNotHaveDuplicates();
    }

    @Test
    void twoNamesShareTheirPool() throws Exception {
        use(Kind.POSTGRESQL);
        DurableNode node = start(number -> {}, "capacity=1");
        node.pool.pause();
        node.store(40);
        for (int number = 100; number < 140; number++) {
            node.jobs.second(number);
        }
        node.pool.resume();
        awaitEmptyTable();
        assertThat(node.started.subList(0, 40).stream().filter(number -> number >= 100))
                .hasSizeBetween(15, 25);
    }

    @Test
    void steadyInMemoryWorkDoesNotStarveStoredCallsHoweverLongItsQueue() throws Exception {
        use(Kind.POSTGRESQL);
        DurableNode node = start(number -> {}, "capacity=1");
        AtomicBoolean steady = new AtomicBoolean(true);
        // The queue takes five heartbeats to pass through.
        for (int task = 0; task < 100; task++) {
            node.pool.addTask(new Task() {
                @Override
                public void run() throws InterruptedException {
                    if (steady.get()) {
                        Thread.sleep(10);
                        node.pool.addTask(this);
                    }
                }
            });
        }
        try {
            node.store(2);
            awaitEmptyTable();
        } finally {
            steady.set(false);
        }
        assertThat(node.started).containsExactlyInAnyOrder(0, 1);
    }

    @Test
    void aClaimThatHasNotStartedIsHandedBackByAPause() throws Exception {
        use(Kind.POSTGRESQL);
        DurableNode node = start(number -> {}, "capacity=1", "durable.heartbeat=1h");
        queueOneClaim(node);
        node.pool.pause();
        await().until(() -> claimed() == 0);

        gate.open();
        node.pool.resume();
        awaitEmptyTable();
        assertThat(node.started).containsExactly(0);
    }

    @Test
    void aStopHandsBackWhatHasNotStartedAndAStartGoesOn() throws Exception {
        use(Kind.POSTGRESQL);
        DurableNode node = start(number -> {}, "capacity=1", "durable.heartbeat=1h", "durable.poll-interval=1h");
        queueOneClaim(node);

        node.context.stop();
        await().until(() -> count("not picked and coalesce(consecutive_failures, 0) = 0") == 1);
        gate.open();
        stays(SEVERAL_POLLS, node.started::isEmpty);

        node.context.start();
        awaitEmptyTable();
        assertThat(node.started).containsExactly(0);
    }

    @Test
    void aClaimInAQueueThatStandsStillGoesToAnotherNode() throws Exception {
        use(Kind.POSTGRESQL);
        queueOneClaim(start(number -> {}, "capacity=1"));
        DurableNode other =
                start(number -> assertThat(DurableCall.current().attempt()).isEqualTo(1));
        awaitEmptyTable();
        assertThat(other.started).containsExactly(0);
    }

    @ParameterizedTest
    @EnumSource
    void retriesBackOffAndTheUsedUpCallIsKeptAndReportedOnce(Kind kind) throws Exception {
        use(kind);
        List<DurableCall> calls = new CopyOnWriteArrayList<>();
        List<Instant> times = new CopyOnWriteArrayList<>();
        DurableNode node = start(
                number -> {
                    calls.add(DurableCall.current());
                    times.add(Instant.now());
                    int attempt = DurableCall.current().attempt();
                    throw new SQLException("no\0 " + attempt + (attempt == 3 ? "😀".repeat(500_000) : ""));
                },
                "retry.attempts=3",
                "retry.delay=200ms",
                "durable.poll-interval=1h");
        node.call(1);
        stays(SEVERAL_POLLS, () -> count("not picked and consecutive_failures = 3") == 1);

        String id = table.queryForObject("select task_instance from pool_calls", String.class);
        assertThat(calls).extracting(DurableCall::id).containsOnly(id);
        assertThat(calls).extracting(DurableCall::attempt).containsExactly(1, 2, 3);
        // The jitter takes off up to half.
        assertThat(Duration.between(times.get(0), times.get(1))).isGreaterThanOrEqualTo(ofMillis(100));
        assertThat(Duration.between(times.get(1), times.get(2))).isGreaterThanOrEqualTo(ofMillis(200));
        assertThat(table.queryForObject("select last_error from pool_calls", String.class))
                .startsWith("java.sql.SQLException: no? 3😀");
        assertThat(reported).singleElement().isInstanceOf(SQLException.class);
        assertThat(node.context
                        .getBean(MeterRegistry.class)
                        .get("pool.durable.retried")
                        .tags("name", "work", "durable", "first")
                        .functionCounter()
                        .count())
                .isEqualTo(2);
    }

    @Test
    void aSlowFailureHandlerDoesNotMakeItsRowLookDead() throws Exception {
        use(Kind.POSTGRESQL);
        whileReporting = gate::pass;
        DurableNode node = start(
                number -> {
                    throw new SQLException("no");
                },
                "retry.attempts=1");
        node.call(1);
        gate.awaitReached();
        DurableNode other = start(number -> {});
        stays(PAST_DEAD, () -> other.started.isEmpty() && node.started.size() == 1);

        gate.open();
        await().until(() -> count("not picked and consecutive_failures = 1") == 1);
        assertThat(reported).hasSize(1);
    }

    @Test
    void anInterceptorThatThrowsCostsOneAttemptWhereverAndWhateverItThrows() throws Exception {
        use(Kind.POSTGRESQL);
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        DurableNode node = start(
                number -> attempts.add(DurableCall.current().attempt()),
                "retry.attempts=5",
                "retry.delay=1ms",
                "durable.heartbeat=1h");
        AtomicInteger submissions = new AtomicInteger();
        node.pool.addInterceptor(task -> switch (submissions.incrementAndGet()) {
            case 1 -> throw new IllegalStateException("on the claiming thread");
            case 2 -> throw new NoClassDefFoundError("on the claiming thread");
            case 3 ->
                () -> {
                    throw new IllegalStateException("on the worker");
                };
            default -> task;
        });
        node.call(1);
        awaitEmptyTable();
        assertThat(attempts).containsExactly(4);
    }

    @Test
    void aPoolThatKeepsRefusingIsNotAskedInALoop() throws Exception {
        use(Kind.POSTGRESQL);
        DurableNode node = start(number -> {}, "capacity=1");
        List<Long> refusals = new CopyOnWriteArrayList<>();
        node.pool.addInterceptor(task -> {
            if (refusals.size() < 6) {
                refusals.add(System.nanoTime());
                throw new RejectedExecutionException("not now");
            }
            return task;
        });
        node.store(3);
        awaitEmptyTable();
        assertThat(node.started).hasSize(3);
        assertThat(Duration.ofNanos(refusals.get(5) - refusals.get(0))).isGreaterThanOrEqualTo(ofMillis(500));
    }

    @Test
    void inMemoryWorkGoesOnWhileTheDatabaseIsAwayAndNothingRunsTwiceAfterwards() throws Exception {
        use(Kind.POSTGRESQL);
        Semaphore ends = new Semaphore(0);
        DurableNode node = start(number -> ends.acquire(), "capacity=2");
        node.store(5);
        await().until(() -> node.started.size() == 2);

        server().crash();
        try {
            ends.release();
            assertThat(node.pool.submit(() -> "in memory").get()).isEqualTo("in memory");
            assertThatThrownBy(() -> node.jobs.first(9)).isInstanceOf(DataAccessException.class);
            stays(PAST_DEAD, () -> node.started.size() == 2);
        } finally {
            server().start();
        }

        stays(SEVERAL_POLLS, () -> node.started.size() == 3 && rows() == 4);
        assertThat(count("last_error is not null")).isZero();
        ends.release(4);
        awaitEmptyTable();
        assertThat(node.started).containsExactlyInAnyOrder(0, 1, 2, 3, 4);
    }

    @Test
    void aRowThatFellSilentInAnOutageIsNotTakenByTheFirstNodeToComeBack() throws Exception {
        use(Kind.POSTGRESQL);
        DurableNode holder = start(number -> gate.pass(), "durable.heartbeat=1h");
        holder.call(1);
        gate.awaitReached();
        table.update("update pool_calls set last_heartbeat = now() - interval '1 day'");

        DurableNode first = start(number -> {}, "durable.heartbeat=1h");
        stays(SEVERAL_POLLS, () -> count("picked and version = 2") == 1);
        assertThat(first.started).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void noThreadIsLeftAfterTheClose(Kind kind) throws Exception {
        use(kind);
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        DurableNode node = start(number -> {});
        node.store(10);
        awaitEmptyTable();
        List<Thread> ours = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread) && thread.getName().matches("(pool-durable|work)-.*"))
                .toList();
        assertThat(ours).anyMatch(thread -> thread.getName().startsWith("pool-durable"));

        node.close();
        await().until(() -> ours.stream().noneMatch(Thread::isAlive));
    }

    /** Leaves one claim in the queue of a pool of one worker, which is held at the gate. */
    private void queueOneClaim(DurableNode node) throws InterruptedException {
        try (Gate before = new Gate()) {
            node.pool.addTask(before::pass);
            node.pool.addTask(gate::pass);
            node.pool.addTask(() -> {});
            node.store(1);
        }
        gate.awaitReached();
        await().until(() -> count("version > 1") == 1);
    }

    private void use(Kind kind) throws Exception {
        url = kind == Kind.POSTGRESQL
                ? server().newDatabase()
                : "jdbc:hsqldb:mem:" + UUID.randomUUID() + ";hsqldb.tx=mvcc";
        table = new JdbcTemplate(
                kind == Kind.POSTGRESQL
                        ? new DriverManagerDataSource(url)
                        : new DriverManagerDataSource(url, "sa", ""));
    }

    private static Postgres server() throws Exception {
        if (server == null) {
            server = Postgres.create();
        }
        return server;
    }

    /** A setting is the pool's, unless it begins with "durable.". */
    private DurableNode start(DurableNode.Body body, String... settings) {
        Map<String, String> all = new HashMap<>(Map.of(
                "capacity", "4",
                "shutdown-timeout", "1s",
                "durable.poll-interval", "50ms",
                "durable.heartbeat", "200ms"));
        for (String setting : settings) {
            String[] sides = setting.split("=", 2);
            all.put(sides[0], sides[1]);
        }
        App app = App.onDatabase(url)
                .with(
                        "spring.datasource.hikari.maximum-pool-size=4",
                        "spring.datasource.hikari.connection-timeout=1000",
                        "logging.level.com.github.kagkarlsson=off",
                        "logging.level.com.zaxxer=off");
        all.forEach((key, value) ->
                app.with((key.startsWith("durable.") ? "pool." : "pool.instances.work.") + key + "=" + value));
        PooledFailureHandler handler = (failure, method, arguments) -> {
            reported.add(failure);
            try {
                whileReporting.run();
            } catch (Exception interrupted) {
                throw new IllegalStateException(interrupted);
            }
        };
        app.withInitializer(context -> context.getBeanFactory().registerSingleton("handler", handler));
        DurableNode node = new DurableNode(app, body);
        nodes.add(node);
        return node;
    }

    private List<Map<String, Object>> rowsNamed(String name) {
        List<Map<String, Object>> found =
                table.queryForList("select * from pool_calls where task_name = ? order by task_instance", name);
        found.forEach(row ->
                row.replaceAll((column, value) -> value instanceof byte[] bytes ? Arrays.toString(bytes) : value));
        return found;
    }

    private int count(String condition) {
        return table.queryForList("select 1 from pool_calls where " + condition).size();
    }

    private int rows() {
        return count("true");
    }

    private int claimed() {
        return count("picked");
    }

    private void awaitEmptyTable() {
        await().until(() -> rows() == 0);
    }

    /** Waits for the condition to come true, and then to stay so. */
    private static void stays(Duration time, Callable<Boolean> condition) {
        await().during(time).until(condition);
    }

    private static ConditionFactory await() {
        return Awaitility.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(ofMillis(25))
                .atMost(ofSeconds(20));
    }
}
