package io.workerpool.spring.durable;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.github.kagkarlsson.scheduler.task.Execution;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import io.workerpool.Pool;
import io.workerpool.Retry;
import io.workerpool.Submitter;
import io.workerpool.spring.contract.DurableMethod;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class DurableClaimTest {

    private final CompletableFuture<Thread> worker = new CompletableFuture<>();
    private final CompletableFuture<Thread> reporter = new CompletableFuture<>();

    @Test
    void aFailureIsNotReportedOnTheClaimingThreadEvenIfTheCallEndsBeforeItsSubmissionReturns() throws Exception {
        byte[] payload = "{\"version\":1,\"arguments\":[]}".getBytes(UTF_8);
        Execution row = new Execution(Instant.now(), new TaskInstance<>("send", "id", payload));
        try (Pool pool = Pool.of(1, 0)) {
            new Claim(
                            new Lease(row, UUID.randomUUID()),
                            new Failing(pool),
                            new Payloads(new Jackson2(), 1024),
                            (claim, settlement) -> {})
                    .submit();

            assertThat(reporter.get(10, TimeUnit.SECONDS)).isSameAs(worker.get());
        }
    }

    /** A view whose submission returns only once the worker has got as far as it can. */
    private Submitter overtaken(Submitter view) {
        return (Submitter) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Submitter.class}, (proxy, method, arguments) -> {
                    Object result = method.invoke(view, arguments);
                    if (result instanceof CompletableFuture<?> future) {
                        await().until(() -> future.isDone() || worker.get().getState() == Thread.State.WAITING);
                        return future;
                    }
                    return overtaken((Submitter) result);
                });
    }

    private final class Failing implements DurableMethod {

        private final Pool pool;

        Failing(Pool pool) {
            this.pool = pool;
        }

        @Override
        public String storedName() {
            return "send";
        }

        @Override
        public String displayName() {
            return "Mail.send";
        }

        @Override
        public Pool pool() {
            return pool;
        }

        @Override
        public Submitter view() {
            return overtaken(pool);
        }

        @Override
        public Retry retry() {
            return Retry.attempts(1);
        }

        @Override
        public List<Type> parameterTypes() {
            return List.of();
        }

        @Override
        public Attempt startWaiting(int number) {
            return arguments -> {
                worker.complete(Thread.currentThread());
                throw new IllegalStateException("no");
            };
        }

        @Override
        public void reportFailed(Throwable failure, @Nullable Object[] arguments) {
            reporter.complete(Thread.currentThread());
        }
    }
}
