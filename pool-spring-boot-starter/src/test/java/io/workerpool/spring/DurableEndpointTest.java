package io.workerpool.spring;

import static io.workerpool.spring.EndpointAccessTest.assertJmx;
import static io.workerpool.spring.EndpointAccessTest.jmx;
import static io.workerpool.spring.EndpointAccessTest.withJmx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.workerpool.Pool;
import io.workerpool.spring.Http.Answer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.management.JMException;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** What an operator sees of durable calls, in the endpoint and in a scrape, and does to the failed ones. */
class DurableEndpointTest {

    private static final String WRITABLE = "management.endpoint.pools.access=unrestricted";
    private static final String SECRET = "4111-secret";
    private static final String RECEIPTS = "{durable=\"receipt\",name=\"mail\"} ";

    static class Mailer {
        private final AtomicBoolean mended = new AtomicBoolean();
        private final List<DurableCall> sent = new CopyOnWriteArrayList<>();

        @PooledAsync(value = "mail", durable = "receipt")
        public void receipt(String card) {
            send();
        }

        @PooledAsync(value = "mail", durable = "reminder")
        public void reminder(String card) {
            send();
        }

        @PooledAsync(value = "post", durable = "letter")
        public void letter() {}

        void setMended(boolean value) {
            mended.set(value);
        }

        List<DurableCall> sent() {
            return sent;
        }

        private void send() {
            if (!mended.get()) {
                throw new IllegalStateException("<b>No route</b> to Zürich");
            }
            sent.add(DurableCall.current());
        }
    }

    @Nested
    class OnPostgresAndMvc extends Cases {

        private Postgres postgres;

        @Override
        App app() throws Exception {
            postgres = Postgres.create();
            return mailerOn(postgres.newDatabase(), WebApplicationType.SERVLET);
        }

        @Override
        void closeDatabase() throws IOException {
            if (postgres != null) {
                postgres.close();
            }
        }

        @Test
        void whileTheDatabaseIsAwayFiguresAreUnknownAndOperationsSaySo() {
            String id = failCalls(1).get(0);
            postgres.crash();
            try {
                eventually(() -> assertThat(http.get("").list("$.pools[*].durable[*].known"))
                        .containsExactly(false, false, false));
                assertThat(http.get("/mail").list("$.durable[*].backlog")).isEmpty();
                assertThat(scrape()).contains("pool_durable_backlog" + RECEIPTS + "NaN", "pool_queue_depth{");

                assertThat(List.of(
                                http.get("/mail/failed"),
                                http.send("POST", "/mail/failed/" + id),
                                http.send("DELETE", "/mail/failed/" + id)))
                        .allSatisfy(answer -> assertRefused(answer, 503, "the database is not available"));
                assertThatThrownBy(() -> jmx("failedCalls", "mail", "", 5)).hasMessageContaining("not available");
                assertThat(http.post("/mail", "{\"capacity\": 3}").status()).isEqualTo(200);
            } finally {
                postgres.start();
            }
            eventually(() -> assertThat(scrape()).contains("pool_durable_failed" + RECEIPTS + "1.0"));
            eventually(() -> assertThat(http.get("/mail/failed").body()).contains(id));
        }
    }

    @Nested
    class OnHsqldbAndWebFlux extends Cases {
        @Override
        App app() {
            return mailerOn(newHsqldb(), WebApplicationType.REACTIVE);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"other=1", "management.endpoints.access.default=unrestricted"})
    void withoutItsOwnAccessKeyFailedCallsAreOnlyListed(String property) {
        try (var context =
                mailerOn(newHsqldb(), WebApplicationType.SERVLET).with(property).start()) {
            Http http = Http.server(context, "/actuator/pools/mail/failed");
            context.getBean(Mailer.class).receipt(SECRET);
            eventually(() -> assertThat(http.get("").body()).contains("No route"));
            String before = http.get("").body();
            String call = "/" + http.get("").json("$.calls[0].id");

            assertThat(http.send("POST", call).status()).isIn(403, 404, 405);
            assertThat(http.send("DELETE", call).status()).isIn(403, 404, 405);

            assertThat(http.get("").body()).isEqualTo(before);
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    @ExtendWith(OutputCaptureExtension.class)
    abstract static class Cases {

        Http http;

        private ConfigurableApplicationContext context;
        private Mailer mailer;
        private JdbcTemplate jdbc;
        private Pool mail;

        abstract App app() throws Exception;

        void closeDatabase() throws IOException {}

        @BeforeAll
        void start() throws Exception {
            context = withJmx(app()).with(WRITABLE).start();
            http = Http.server(context, "/actuator/pools");
            mailer = context.getBean(Mailer.class);
            jdbc = context.getBean(JdbcTemplate.class);
            mail = context.getBean(Pools.class).get("mail");
        }

        @BeforeEach
        void reset() {
            eventually(() -> jdbc.update("delete from pool_calls"));
            mail.resume();
            mailer.setMended(false);
            mailer.sent().clear();
        }

        @AfterAll
        void stop() throws IOException {
            if (context != null) {
                context.close();
            }
            closeDatabase();
        }

        @Test
        void eachMethodsFiguresAreInTheListAndInAScrape() {
            failCalls(1);
            mail.pause();
            mailer.receipt(SECRET);
            mailer.receipt(SECRET);
            jdbc.update("update pool_calls set execution_time = execution_time - interval '1' hour"
                    + " where last_error is null");

            eventually(() -> {
                Answer answer = http.get("");
                String receipt = "$.pools[*].durable[?(@.name == 'receipt')]";
                assertThat(answer.list(receipt + ".backlog")).containsExactly(2);
                assertThat(answer.list(receipt + ".failed")).containsExactly(1);
                assertThat(answer.list(receipt + ".exact")).containsExactly(true);
                assertThat((Double) answer.list(receipt + ".oldestSeconds").get(0))
                        .isBetween(3600.0, 3900.0);
                assertThat(answer.list("$.pools[*].durable[?(@.name == 'reminder')].backlog"))
                        .containsExactly(0);
                assertThat(answer.list("$.pools[?(@.durable)].name")).containsExactlyInAnyOrder("mail", "post");
                assertThat(scrape())
                        .contains("pool_durable_backlog" + RECEIPTS + "2.0")
                        .contains("pool_durable_failed" + RECEIPTS + "1.0")
                        .contains("pool_durable_oldest_seconds" + RECEIPTS + "3")
                        .contains("pool_durable_oldest_seconds{durable=\"letter\",name=\"post\"} 0.0");
            });
        }

        @Test
        void failedCallsOfAllMethodsArePagedByIdWithTheirErrorAndNoPayload() {
            List<String> ids = failCalls(5);

            Answer first = http.get("/mail/failed?size=2", "Accept", "text/html,application/xml;q=0.9,*/*;q=0.8");
            assertThat(first.type()).startsWith("application/json");
            assertThat(first.list("$.calls[*].id")).isEqualTo(ids.subList(0, 2));
            assertThat(first.map("$.calls[0]"))
                    .containsOnlyKeys("id", "durable", "attempts", "failedAt", "error")
                    .containsEntry("attempts", 1)
                    .containsEntry("error", "java.lang.IllegalStateException: <b>No route</b> to Zürich");
            assertThat(Instant.parse((String) first.json("$.calls[0].failedAt")))
                    .isBefore(Instant.now());

            // The next page does not shift when a call of this one goes.
            http.send("DELETE", "/mail/failed/" + ids.get(1));
            Answer last = http.get("/mail/failed?size=3&after=" + first.json("$.next"));
            assertThat(last.list("$.calls[*].id")).isEqualTo(ids.subList(2, 5));
            assertThat(last.map("$")).doesNotContainKey("next");

            assertThat(http.get("/post/failed").list("$.calls")).isEmpty();
            assertThat(http.get("/mail/failed").body() + http.get("/mail").body())
                    .doesNotContain(SECRET);
        }

        @Test
        void retriedCallRunsAgainUnderItsIdAndDeletedOneIsGone(CapturedOutput log) {
            List<String> ids = failCalls(3);
            mailer.setMended(true);

            assertThat(http.send("POST", "/mail/failed/" + ids.get(0)).json("$.retried"))
                    .isEqualTo(ids.get(0));
            assertThat(http.send("DELETE", "/mail/failed/" + ids.get(1)).json("$.deleted"))
                    .isEqualTo(ids.get(1));

            eventually(() -> assertThat(storedIds()).containsExactly(ids.get(2)));
            assertThat(mailer.sent()).containsExactly(new DurableCall(ids.get(0), 1));
            assertThat(log)
                    .contains("The failed call " + ids.get(0) + " of pool 'mail' was retried over HTTP")
                    .contains("The failed call " + ids.get(1) + " of pool 'mail' was deleted over HTTP");
        }

        @Test
        void jmxListsRetriesAndDeletes(CapturedOutput log) throws JMException {
            List<String> ids = failCalls(2);
            mailer.setMended(true);

            assertJmx("pool", "mail").containsKey("durable");
            assertJmx("failedCalls", "mail", "", 1).containsEntry("next", ids.get(0));
            assertJmx("retryCall", "mail", ids.get(0)).containsEntry("retried", ids.get(0));
            assertJmx("deleteCall", "mail", ids.get(1)).containsEntry("deleted", ids.get(1));
            assertThatThrownBy(() -> jmx("deleteCall", "mail", ids.get(1))).hasMessageContaining("no failed call");

            eventually(() -> assertThat(storedIds()).isEmpty());
            assertThat(mailer.sent()).containsExactly(new DurableCall(ids.get(0), 1));
            assertThat(log).contains("was deleted over JMX");
        }

        @ParameterizedTest
        @ValueSource(strings = {"POST", "DELETE"})
        void onlyAFailedCallOfThatPoolCanBeChanged(String method) {
            String failed = failCalls(1).get(0);
            mail.pause();
            mailer.receipt(SECRET);
            List<String> waiting = new ArrayList<>(storedIds());
            waiting.remove(failed);

            for (String id : List.of(waiting.get(0), "unknown", "x".repeat(200), "1'%20or%20'1'='1")) {
                assertRefused(http.send(method, "/mail/failed/" + id), 404, "has no failed call");
            }
            assertRefused(http.send(method, "/post/failed/" + failed), 404, "has no failed call");
            assertRefused(http.send(method, "/mail/running/" + failed), 404, "{pool}/failed/{id}");
            assertRefused(http.post("/mail/failed/" + failed, "{\"delete\": true}"), 400, "takes no fields");

            assertThat(storedIds()).hasSize(2);
            assertThat(http.get("/mail/failed").list("$.calls[*].id")).containsExactly(failed);
        }

        @ParameterizedTest
        @CsvSource({
            "/mail/failed?size=0, 400, from 1 to 200",
            "/mail/failed?size=201, 400, from 1 to 200",
            "/mail/failed?size=lots, 400, whole number",
            "/mail/failed?after=%00, 400, the id of a call",
            "/mail/failed?page=2, 400, no field 'page'",
            "/plain/failed, 404, no durable methods",
            "/emial/failed, 404, no pool 'emial'"
        })
        void badRequestForAPageNamesTheCause(String path, int status, String reason) {
            assertRefused(http.get(path), status, reason);
        }

        /** Returns their ids, in order. The calls take turns between the pool's two methods. */
        List<String> failCalls(int count) {
            for (int number = 0; number < count; number++) {
                if (number % 2 == 0) {
                    mailer.receipt(SECRET);
                } else {
                    mailer.reminder(SECRET);
                }
            }
            eventually(() -> assertThat(jdbc.queryForObject("select count(last_error) from pool_calls", Integer.class))
                    .isEqualTo(count));
            return storedIds();
        }

        String scrape() {
            return Http.server(context, "/actuator/prometheus").get("").body();
        }

        private List<String> storedIds() {
            return jdbc.queryForList("select task_instance from pool_calls order by 1", String.class);
        }
    }

    private static String newHsqldb() {
        return "jdbc:hsqldb:mem:" + UUID.randomUUID() + ";hsqldb.tx=mvcc;shutdown=true";
    }

    private static App mailerOn(String url, WebApplicationType type) {
        return App.onDatabase(url, Mailer.class)
                .withWebServer(type)
                .with(
                        "management.endpoints.web.exposure.include=pools,prometheus",
                        "logging.level.io.workerpool.spring.endpoint=info",
                        "pool.instances.mail.retry.attempts=1",
                        "pool.instances.post=",
                        "pool.instances.plain=");
    }

    private static void assertRefused(Answer answer, int status, String reason) {
        assertThat(answer.status()).as(answer.body()).isEqualTo(status);
        assertThat((String) answer.json("$.error")).contains(reason);
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(40))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptions()
                .untilAsserted(assertion);
    }
}
