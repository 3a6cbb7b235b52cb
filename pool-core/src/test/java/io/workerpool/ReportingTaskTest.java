package io.workerpool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class ReportingTaskTest extends PoolFixture {

    private final Queue<Throwable> reported = new ConcurrentLinkedQueue<>();
    private final IOException failure = new IOException();
    private final Task failing = throwing(failure)::call;

    @Test
    void reportsItsOwnLastFailureOrTimeoutInThePlaceOfTheLog() throws Exception {
        Pool pool = pool(1, 10);
        pool.addTask(new Reporting(failing, reported));
        pool.withRetry(Retry.attempts(3).withBackoff(Duration.ZERO, Duration.ZERO))
                .addTask(new Reporting(failing, reported));
        statsOnceIdle(pool);
        pool.withRunTimeout(BRIEFLY).addTask(new Reporting(gate()::pass, reported));
        statsOnceIdle(pool);
        assertThat(reported).hasExactlyElementsOfTypes(IOException.class, IOException.class, TimeoutException.class);
        assertThat(Logs.about(pool)).isEmpty();
    }

    @Test
    void thePoolsOwnHandlerWins() throws Exception {
        Queue<Throwable> handled = new ConcurrentLinkedQueue<>();
        Pool pool = pool(1, 1, builder -> builder.onFailure(handled::add));
        pool.addTask(new Reporting(failing, reported));
        statsOnceIdle(pool);
        assertThat(handled).containsExactly(failure);
        assertThat(reported).isEmpty();
    }

    @Test
    void aReportThatThrowsDoesNotHideTheFailure() throws Exception {
        Pool pool = pool(1, 1);
        pool.addTask(new Reporting(failing, Collections.emptyList()));
        statsOnceIdle(pool);
        assertThat(Logs.about(pool)).hasSize(2).anyMatch(entry -> failure.equals(entry.getThrown()));
    }

    private record Reporting(Task body, Collection<Throwable> reports) implements ReportingTask {

        @Override
        public void run() throws Exception {
            body.run();
        }

        @Override
        public void report(Throwable failure) {
            reports.add(failure);
        }
    }
}
