package consumer;

import static org.springframework.util.Assert.state;

import io.workerpool.Pool;
import io.workerpool.PoolFullException;
import io.workerpool.spring.Pools;
import java.time.LocalDate;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import org.springframework.cloud.context.refresh.ContextRefresher;
import org.springframework.context.ApplicationContext;
import org.springframework.http.MediaType;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.client.RestClient;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Uses each integration once. The script that starts the application limits how long a check may wait. */
final class Checks {

    private final ApplicationContext context;
    private final Pools pools;
    private final RestClient http;

    Checks(ApplicationContext context) {
        this.context = context;
        this.pools = context.getBean(Pools.class);
        this.http = RestClient.builder()
                .baseUrl("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"))
                .defaultHeaders(headers -> headers.setBasicAuth("ada", "for-this-check"))
                .build();
    }

    void runAll() throws InterruptedException {
        callCarriesItsContext();
        prometheusSeesTheCall();
        oneFieldResizes();
        pageHasItsFiles();
        durableCallRunsOnlyIfCommitted();
        nonBlockingThreadIsRefused();
        refreshResizes();
    }

    private void callCarriesItsContext() {
        expect("^mail-\\d+ 7 ada ([0-9a-f]{16,32}) \\1$", get("/order"));
    }

    private void prometheusSeesTheCall() {
        String meters = get("/actuator/prometheus");
        expect("pool_tasks_total\\{name=\"mail\",outcome=\"succeeded\"} 1\\b", meters);
        expect("pool_task_run_seconds_count\\{name=\"mail\"} 1\\b", meters);
    }

    private void oneFieldResizes() {
        expect("\"name\":\"mail\"", get("/actuator/pools"));
        http.post()
                .uri("/actuator/pools/mail")
                .contentType(MediaType.APPLICATION_JSON)
                .body("{\"capacity\": 5}")
                .retrieve()
                .toBodilessEntity();
        state(pools.get("mail").capacity() == 5, "The POST did not resize the pool");
        expect("\"capacity\":5\\b", get("/actuator/pools/mail"));
    }

    private void pageHasItsFiles() {
        expect("live\\.js", get("/actuator/pools/live/index.html"));
        expect("fetch\\(", get("/actuator/pools/live/live.js"));
        expect("var uPlot", get("/actuator/pools/live/uPlot.iife.min.js"));
        expect("\\.uplot", get("/actuator/pools/live/uPlot.min.css"));
    }

    private void durableCallRunsOnlyIfCommitted() throws InterruptedException {
        Mailer mailer = context.getBean(Mailer.class);
        TransactionTemplate transactions = context.getBean(TransactionTemplate.class);
        LocalDate day = LocalDate.of(2020, 2, 29);
        transactions.executeWithoutResult(transaction -> {
            mailer.sendReceipt(new Mailer.Order(1, day));
            transaction.setRollbackOnly();
        });
        transactions.executeWithoutResult(transaction -> mailer.sendReceipt(new Mailer.Order(2, day)));
        expect("^mail-\\d+ 2 2020-02-29 attempt 1$", mailer.nextReceipt());
        expect("\"name\":\"send-receipt\"", get("/actuator/pools/mail"));
    }

    private void nonBlockingThreadIsRefused() {
        Pool narrow = pools.get("narrow");
        CountDownLatch release = new CountDownLatch(1);
        narrow.addTask(release::await);
        String outcome = Mono.fromRunnable(() -> narrow.addTask(() -> {}))
                .subscribeOn(Schedulers.parallel())
                .thenReturn("accepted")
                .onErrorReturn(PoolFullException.class, "refused")
                .block();
        release.countDown();
        expect("refused", outcome);
    }

    private void refreshResizes() {
        System.setProperty("pool.instances.narrow.capacity", "2");
        context.getBean(ContextRefresher.class).refresh();
        state(pools.get("narrow").capacity() == 2, "The refresh did not resize the pool");
    }

    private String get(String path) {
        return http.get().uri(path).retrieve().body(String.class);
    }

    private static void expect(String pattern, String text) {
        state(Pattern.compile(pattern).matcher(text).find(), () -> "Expected " + pattern + " in: " + text);
    }
}
