package io.workerpool.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.OutputStream;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * One of the three JVMs of {@link DurableCrashTest}. It appends the number of each call that it runs to a file. Nodes 0
 * and 1 make the calls. Node 2 is there to be killed, with a transaction open and a call that never ends.
 */
final class DurableProgram {

    static final int CAPACITY = 4;
    static final int BATCHES = 1000;
    static final int BATCH_SIZE = 20;
    static final int VICTIM = 2;

    private static final int RUN_THAT_HANGS = 100;

    private DurableProgram() {}

    static boolean rollsBack(int batch) {
        return batch % 11 == 0;
    }

    public static void main(String[] arguments) throws Exception {
        int index = Integer.parseInt(arguments[0]);
        AtomicInteger runs = new AtomicInteger();
        App app = App.onDatabase(arguments[1])
                .with(
                        "pool.instances.work.capacity=" + CAPACITY,
                        "pool.durable.heartbeat=1s",
                        "pool.durable.poll-interval=100ms",
                        "spring.datasource.hikari.connection-timeout=1000");
        // Unbuffered: what has been written outlives the process.
        try (OutputStream record = new FileOutputStream(arguments[2], true);
                DurableNode node = new DurableNode(app, number -> {
                    if (index == VICTIM && runs.incrementAndGet() == RUN_THAT_HANGS) {
                        System.out.println("hanging");
                        new CountDownLatch(1).await();
                    }
                    record.write((number + "\n").getBytes(UTF_8));
                })) {
            System.out.println("ready");
            System.in.read();
            if (index == VICTIM) {
                node.context.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                    node.call(-1);
                    status.setRollbackOnly();
                    System.out.println("uncommitted");
                    ProcessHandle.current().parent().orElseThrow().onExit().join();
                });
                return;
            }
            for (int batch = index; batch < BATCHES; batch += 2) {
                while (!store(node, batch)) {
                    Thread.sleep(50);
                }
            }
            System.out.println("stored");
            System.in.read();
        }
    }

    /** A commit can fail and yet have happened. The batch's own row then says so at the next try. */
    private static boolean store(DurableNode node, int batch) {
        try {
            node.context.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                node.context.getBean(JdbcTemplate.class).update("insert into batches values (?)", batch);
                IntStream.range(batch * BATCH_SIZE, (batch + 1) * BATCH_SIZE).forEach(node::call);
                if (rollsBack(batch)) {
                    status.setRollbackOnly();
                }
            });
            return true;
        } catch (DuplicateKeyException committedBefore) {
            return true;
        } catch (RuntimeException databaseIsAway) {
            return false;
        }
    }
}
