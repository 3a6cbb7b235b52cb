package consumer;

import io.micrometer.tracing.Tracer;
import io.workerpool.spring.DurableCall;
import io.workerpool.spring.PooledAsync;
import java.time.LocalDate;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.slf4j.MDC;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Service;

/** Pooled methods that tell where they ran, and with what. */
@Service
public class Mailer {

    public record Order(long id, LocalDate day) {}

    private final BlockingQueue<String> receipts = new LinkedBlockingQueue<>();
    private final Tracer tracer;

    Mailer(Tracer tracer) {
        this.tracer = tracer;
    }

    @PooledAsync(value = "mail", key = "#order")
    public CompletableFuture<String> describe(long order) {
        return CompletableFuture.completedFuture(String.join(
                " ",
                Thread.currentThread().getName(),
                MDC.get("order"),
                SecurityContextHolder.getContext().getAuthentication().getName(),
                tracer.currentSpan().context().traceId()));
    }

    @PooledAsync(value = "mail", durable = "send-receipt")
    public void sendReceipt(Order order) {
        receipts.add(Thread.currentThread().getName() + " " + order.id() + " " + order.day() + " attempt "
                + DurableCall.current().attempt());
    }

    public String nextReceipt() throws InterruptedException {
        return receipts.take();
    }
}
