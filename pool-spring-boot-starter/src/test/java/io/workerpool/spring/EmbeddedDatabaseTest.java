package io.workerpool.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.workerpool.Pool;
import io.workerpool.spring.contract.StoredCalls;
import java.nio.file.Path;
import java.time.Instant;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** Durable calls on HSQLDB. */
class EmbeddedDatabaseTest {

    static class Mail {

        static final BlockingQueue<String> SENT = new LinkedBlockingQueue<>();

        @PooledAsync(value = "mail", durable = "send", attempts = 2)
        void send(String text) {
            SENT.add(text);
            if (text.equals("bad")) {
                throw new IllegalStateException("refused");
            }
        }
    }

    private final TimeZone zone = TimeZone.getDefault();

    @AfterEach
    void restore() {
        TimeZone.setDefault(zone);
        Mail.SENT.clear();
    }

    @ParameterizedTest
    @CsvSource({
        "mem, locks, America/Los_Angeles",
        "mem, mvcc, UTC",
        "file, locks, Asia/Kathmandu",
        "file, mvcc, America/Los_Angeles"
    })
    void callsAreStoredRunRetriedAndKept(String kind, String mode, String zoneName, @TempDir Path folder)
            throws InterruptedException {
        TimeZone.setDefault(TimeZone.getTimeZone(zoneName));
        String url = "jdbc:hsqldb:" + kind + ":"
                + folder.resolve(UUID.randomUUID().toString()) + ";shutdown=true;hsqldb.tx=" + mode;
        try (ConfigurableApplicationContext context = App.onDatabase(url, Mail.class)
                .with("pool.instances.mail.retry.delay=10ms", "pool.durable.poll-interval=20ms")
                .start()) {
            JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
            Pool pool = context.getBean(Pools.class).get("mail");
            StoredCalls calls = context.getBean(StoredCalls.class);
            Instant before = Instant.now().minusSeconds(1);

            context.getBean(Mail.class).send("good");
            assertThat(Mail.SENT.poll(10, SECONDS)).isEqualTo("good");
            await().until(() -> jdbc.queryForObject("select count(*) from pool_calls", Integer.class) == 0);

            context.getBean(Mail.class).send("bad");
            await().until(() -> !calls.failedCalls(pool, "", 10).isEmpty());
            StoredCalls.FailedCall failed = calls.failedCalls(pool, "", 10).get(0);
            assertThat(Mail.SENT).containsExactly("bad", "bad");
            assertThat(failed.failedAt()).isBetween(before, Instant.now());
            assertThat(calls.figuresOf(calls.methodsOf(pool).get(0))).contains(new StoredCalls.Figures(0, 0, 1, true));
            assertThat(calls.delete(pool, failed.id())).isTrue();
        }
    }
}
