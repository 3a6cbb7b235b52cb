package io.workerpool.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.workerpool.Pool;
import io.workerpool.RunningTask;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

@ExtendWith(OutputCaptureExtension.class)
@SuppressWarnings("FutureReturnValueIgnored") // The calls are only looked at while they run.
class TaskNamesTest {

    static class Mailer {
        final Gate gate = new Gate();

        Gate gate() {
            return gate;
        }

        @PooledAsync
        void send(String secret) {
            pass();
        }

        @PooledAsync(key = "#p0")
        void sendInOrder(String secret) {
            pass();
        }

        @PooledAsync
        CompletableFuture<String> ask(String secret) {
            return pass();
        }

        @PooledAsync(afterCommit = true)
        void sendLater(String secret) {
            pass();
        }

        @PooledAsync(afterCommit = true)
        CompletableFuture<String> askLater(String secret) {
            return pass();
        }

        private CompletableFuture<String> pass() {
            try {
                gate.pass();
                return completedFuture("sent");
            } catch (InterruptedException interrupted) {
                throw new IllegalStateException(interrupted);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void callsAreShownAndLoggedByTheirMethodWithNoArgumentOrKey(boolean decorated, CapturedOutput output) {
        String[] names = Stream.of("send", "sendInOrder", "ask", "sendLater", "askLater")
                .map(method -> Mailer.class.getName() + "." + method)
                .toArray(String[]::new);
        try (var context = App.of(Mailer.class)
                        .with("pool.defaults.stuck-after=50ms")
                        .start();
                var unused = context.getBean(Mailer.class).gate()) {
            if (decorated) {
                context.getBean(Pools.class).decorate("default", task -> task);
            }
            Mailer mailer = context.getBean(Mailer.class);
            Pool pool = context.getBean(Pool.class);
            new TransactionTemplate(new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")))
                    .executeWithoutResult(status -> {
                        mailer.send("hunter2");
                        mailer.sendInOrder("hunter2");
                        mailer.ask("hunter2");
                        mailer.sendLater("hunter2");
                        mailer.askLater("hunter2");
                    });
            await().until(() -> pool.stats().stuckTasks() == names.length);

            assertThat(pool.runningTasks()).extracting(RunningTask::name).containsExactlyInAnyOrder(names);
            await().untilAsserted(() -> assertThat(output.getAll().lines().filter(line -> line.startsWith("WARN")))
                    .anyMatch(line -> line.contains(names[4])));
            assertThat(output).doesNotContain("hunter2");
        }
    }
}
