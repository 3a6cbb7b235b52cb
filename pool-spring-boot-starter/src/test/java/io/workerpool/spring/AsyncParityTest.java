package io.workerpool.spring;

import static io.workerpool.spring.AdvisedDesk.STEPS;
import static io.workerpool.spring.AsyncParityTest.Difference.CHECKS_FIRST;
import static io.workerpool.spring.AsyncParityTest.Difference.FILTERED;
import static io.workerpool.spring.AsyncParityTest.Difference.NO_USER;
import static io.workerpool.spring.AsyncParityTest.Difference.REFUSED_AT_CALL;
import static io.workerpool.spring.AsyncParityTest.Difference.ROLLED_BACK;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.workerpool.spring.AdvisedDesk.Committed;
import io.workerpool.spring.AdvisedDesk.Desk;
import io.workerpool.spring.AdvisedDesk.Form;
import io.workerpool.spring.AdvisedDesk.Published;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.aop.interceptor.AsyncUncaughtExceptionHandler;
import org.springframework.aop.support.AopUtils;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.concurrent.DelegatingSecurityContextRunnable;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** One bean with {@code @Async} and with {@code @PooledAsync}: which advice runs, in what order, and where. */
class AsyncParityTest {

    private static final String CALLER = "caller: ";
    private static final String WORKER = "worker: ";
    private static final String FAILS = "fails with ";
    private static final String DENIED = FAILS + "AuthorizationDeniedException";

    /** Turns the steps of {@code @Async} into those of {@code @PooledAsync}. Each has a row in docs/moving.md. */
    enum Difference {
        CHECKS_FIRST("where the checks run"),
        REFUSED_AT_CALL("a check refuses the call"),
        FILTERED("the argument of a `@PreFilter` method"),
        NO_USER("the user in a durable method"),
        ROLLED_BACK("a durable call in a transaction that rolls back");

        private final String row;

        Difference(String row) {
            this.row = row;
        }

        List<String> applyTo(List<String> steps) {
            Stream<String> changed = switch (this) {
                case CHECKS_FIRST ->
                    Stream.concat(
                            steps.stream().filter(Difference::isCheck).map(Difference::onCaller),
                            steps.stream().filter(step -> !isCheck(step)));
                case REFUSED_AT_CALL ->
                    steps.stream()
                            .filter(step -> isCheck(step) || step.contains(FAILS))
                            .map(Difference::onCaller);
                case FILTERED -> steps.stream().map(step -> step.replace(", secret", ""));
                case NO_USER -> steps.stream().map(step -> step.replace(" as ann", " as nobody"));
                case ROLLED_BACK -> Stream.empty();
            };
            return changed.toList();
        }

        private static boolean isCheck(String step) {
            return step.contains("check: ");
        }

        private static String onCaller(String step) {
            return step.replace(WORKER, CALLER);
        }
    }

    /** {@code shows} is a part of a step of {@code @Async}, which proves that the case does what its name says. */
    record Case(
            String name,
            String role,
            Function<ApplicationContext, CompletableFuture<String>> call,
            String shows,
            List<Difference> differences) {}

    private static final List<Case> VOID_CASES = List.of(
            call("commit", "CLERK", desk -> desk.write("a"), "commit"),
            call("rollback", "CLERK", desk -> desk.write("broken"), "rollback"),
            call("checks pass", "CLERK", desk -> desk.file(new Form("a")), "check: validation", CHECKS_FIRST),
            call("@PreAuthorize denies", "GUEST", desk -> desk.file(new Form("a")), DENIED, REFUSED_AT_CALL),
            call("invalid", "CLERK", desk -> desk.file(new Form("")), "ConstraintViolation", REFUSED_AT_CALL),
            call(
                    "@PreFilter",
                    "CLERK",
                    desk -> desk.print(new ArrayList<>(List.of("a", "secret"))),
                    "method with [a]",
                    CHECKS_FIRST,
                    FILTERED),
            call("@Secured passes", "CLERK", desk -> desk.stamp("a"), "commit"),
            call("@Secured denies", "GUEST", desk -> desk.stamp("a"), DENIED, REFUSED_AT_CALL),
            call("JSR-250 passes", "CLERK", desk -> desk.sign("a"), "commit"),
            call("JSR-250 denies", "GUEST", desk -> desk.sign("a"), DENIED, REFUSED_AT_CALL),
            call("eviction", "CLERK", desk -> desk.forget("a"), "cache"),
            publish("listener", new Published("a"), true, "method with a"),
            publish("listener, rolled back", new Published("a"), false, "method with a"),
            publish("transactional listener", new Committed("a"), true, "commit"),
            publish("transactional listener, rolled back", new Committed("a"), false, ""));

    private static final List<Case> FUTURE_CASES = List.of(
            ask("cache miss", "CLERK", desk -> desk.price("a"), "method with a", CHECKS_FIRST),
            ask("cache hit", "CLERK", desk -> desk.price("a"), "returns a", CHECKS_FIRST),
            ask("cached, but denied", "GUEST", desk -> desk.price("a"), DENIED, REFUSED_AT_CALL),
            ask("failed future", "CLERK", desk -> desk.read("broken"), FAILS + "IllegalStateException"),
            ask("@PostAuthorize passes", "CLERK", desk -> desk.read("a"), "@PostAuthorize"),
            ask("@PostAuthorize denies", "GUEST", desk -> desk.read("a"), DENIED));

    private static final List<Case> ALL_CASES =
            Stream.concat(VOID_CASES.stream(), FUTURE_CASES.stream()).toList();

    @Async
    static class AsyncDesk extends AdvisedDesk.Plain {}

    @PooledAsync
    static class PooledDesk extends AdvisedDesk.Plain {}

    static class DeskWithSibling extends AdvisedDesk.Plain {
        @PooledAsync
        public void sibling() {}
    }

    /** Carries the user as a pool does, or no check could pass. */
    @EnableAsync
    static class AsyncSetup implements AsyncConfigurer {
        private final ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();

        @Bean
        ThreadPoolTaskExecutor taskExecutor() {
            executor.setTaskDecorator(DelegatingSecurityContextRunnable::new);
            return executor;
        }

        @Override
        public ThreadPoolTaskExecutor getAsyncExecutor() {
            return executor;
        }

        @Override
        public AsyncUncaughtExceptionHandler getAsyncUncaughtExceptionHandler() {
            return (failure, method, arguments) -> noteFailure(failure);
        }
    }

    static Stream<Arguments> applications() {
        return Stream.of(AdvisedDesk.DefaultOrders.class, AdvisedDesk.ShiftedOrders.class)
                .flatMap(orders -> Stream.of(arguments(orders, true), arguments(orders, false)));
    }

    @ParameterizedTest
    @MethodSource("applications")
    void aPooledMethodDiffersOnlyAsNamed(Class<?> orders, boolean subclass) throws Exception {
        var async = run(App.of(AsyncDesk.class, AsyncSetup.class, orders), subclass, ALL_CASES);
        var pooled = run(App.of(PooledDesk.class, orders), subclass, ALL_CASES);

        var softly = new SoftAssertions();
        for (Case each : ALL_CASES) {
            softly.assertThat(pooled.get(each)).as(each.name()).isEqualTo(expected(each, async.get(each)));
        }
        softly.assertAll();
    }

    @ParameterizedTest
    @MethodSource("applications")
    void aDurableMethodDiffersOnlyAsNamed(Class<?> orders, boolean subclass) throws Exception {
        var async = run(App.of(AsyncDesk.class, AsyncSetup.class, orders), subclass, VOID_CASES);
        var durable = run(App.durable(AdvisedDesk.Durable.class, orders), subclass, VOID_CASES);

        var softly = new SoftAssertions();
        for (Case each : VOID_CASES) {
            Difference ofDurable = each.name().endsWith("rolled back") ? ROLLED_BACK : NO_USER;
            softly.assertThat(durable.get(each))
                    .as(each.name())
                    .isEqualTo(ofDurable.applyTo(expected(each, async.get(each))));
        }
        softly.assertAll();
    }

    @ParameterizedTest
    @MethodSource("applications")
    void aPooledSiblingChangesNothingForTheOtherMethods(Class<?> orders, boolean subclass) throws Exception {
        var alone = run(App.of(AdvisedDesk.Plain.class, orders), subclass, ALL_CASES);
        var withSibling = run(App.of(DeskWithSibling.class, orders), subclass, ALL_CASES);

        for (Case each : ALL_CASES) {
            assertThat(String.join("\n", alone.get(each))).as(each.name()).contains(each.shows());
            assertThat(withSibling.get(each)).as(each.name()).isEqualTo(alone.get(each));
        }
    }

    @Test
    void thePageListsExactlyTheAllowedDifferences() throws IOException {
        Stream<String> rows = Files.readAllLines(Path.of("../docs/moving.md")).stream()
                .dropWhile(line -> !line.equals("### Other advice"))
                .dropWhile(line -> !line.startsWith("|---"))
                .skip(1)
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> line.substring(2, line.indexOf(" | ")));

        assertThat(rows)
                .containsExactlyElementsOf(Stream.of(Difference.values())
                        .map(difference -> difference.row)
                        .toList());
    }

    @AfterEach
    void signOut() {
        SecurityContextHolder.clearContext();
    }

    private static List<String> expected(Case each, List<String> async) {
        assertThat(String.join("\n", async))
                .as(each.name())
                .contains(each.shows())
                .doesNotContain(CALLER);
        List<String> steps = async;
        for (Difference difference : each.differences()) {
            List<String> changed = difference.applyTo(steps);
            assertThat(changed).as("%s needs %s", each.name(), difference).isNotEqualTo(steps);
            steps = changed;
        }
        return steps;
    }

    private static Map<Case, List<String>> run(App app, boolean subclass, List<Case> cases) throws Exception {
        PooledFailureHandler handler = (failure, method, arguments) -> noteFailure(failure);
        try (var context = app.and(AdvisedDesk.Advice.class)
                .withBean("handler", handler)
                .with("spring.aop.proxy-target-class=" + subclass)
                .start()) {
            assertThat(AopUtils.isCglibProxy(context.getBean(Desk.class))).isEqualTo(subclass);
            Map<Case, List<String>> steps = new LinkedHashMap<>();
            for (Case each : cases) {
                steps.put(each, stepsOf(each, context));
            }
            return steps;
        }
    }

    private static List<String> stepsOf(Case each, ApplicationContext context) throws Exception {
        STEPS.clear();
        SecurityContextHolder.getContext()
                .setAuthentication(new TestingAuthenticationToken("ann", "", "ROLE_" + each.role()));
        CompletableFuture<String> future = null;
        try {
            future = each.call().apply(context);
        } catch (RuntimeException thrown) {
            noteFailure(thrown);
        }
        awaitWorkers(context);
        List<String> steps = new ArrayList<>();
        STEPS.forEach(
                step -> steps.add((step.thread().equals(Thread.currentThread()) ? CALLER : WORKER) + step.text()));
        if (future != null) {
            steps.add(WORKER + outcomeOf(future));
        }
        return steps;
    }

    private static String outcomeOf(CompletableFuture<String> future) throws Exception {
        try {
            return "returns " + future.get(10, SECONDS);
        } catch (ExecutionException failure) {
            return FAILS + failure.getCause().getClass().getSimpleName();
        }
    }

    private static void awaitWorkers(ApplicationContext context) throws Exception {
        for (var oneThread :
                context.getBeansOfType(ThreadPoolTaskExecutor.class).values()) {
            oneThread.submit(() -> {}).get(10, SECONDS);
        }
        if (AopUtils.getTargetClass(context.getBean(Desk.class)) == AdvisedDesk.Durable.class) {
            awaitStoredCalls(new JdbcTemplate(context.getBean(DataSource.class)));
        }
        assertThat(context.getBean(Pools.class).awaitIdle(Duration.ofSeconds(10)))
                .isTrue();
    }

    /** A call that has failed keeps its row, which must not hold up the next case. */
    private static void awaitStoredCalls(JdbcTemplate database) {
        await().pollInterval(Duration.ofMillis(5))
                .until(() -> STEPS.stream().anyMatch(step -> step.text().startsWith(FAILS))
                        || database.queryForList("select * from pool_calls").isEmpty());
        database.update("delete from pool_calls");
    }

    private static void noteFailure(Throwable failure) {
        AdvisedDesk.note(FAILS + failure.getClass().getSimpleName());
    }

    private static Case call(String name, String role, Consumer<Desk> call, String shows, Difference... differences) {
        return ask(
                name,
                role,
                desk -> {
                    call.accept(desk);
                    return null;
                },
                shows,
                differences);
    }

    private static Case ask(
            String name,
            String role,
            Function<Desk, CompletableFuture<String>> call,
            String shows,
            Difference... differences) {
        return new Case(name, role, context -> call.apply(context.getBean(Desk.class)), shows, List.of(differences));
    }

    private static Case publish(String name, Object event, boolean commits, String shows) {
        return new Case(
                name,
                "CLERK",
                context -> new TransactionTemplate(context.getBean(PlatformTransactionManager.class))
                        .execute(transaction -> {
                            context.publishEvent(event);
                            if (!commits) {
                                transaction.setRollbackOnly();
                            }
                            return null;
                        }),
                shows,
                List.of());
    }
}
