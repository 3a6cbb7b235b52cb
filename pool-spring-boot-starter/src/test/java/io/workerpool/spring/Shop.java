package io.workerpool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.workerpool.Pool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/** An application on PostgreSQL with ten connections, several transaction managers, listeners and pooled methods. */
final class Shop implements AutoCloseable {

    static final int CONNECTIONS = 10;

    record Placed(int id) {}

    record Committed(Runnable reaction) {}

    record Completed(Runnable reaction) {}

    static class Mail {
        private final Queue<Integer> sent = new ConcurrentLinkedQueue<>();

        @PooledAsync(durable = "send")
        void durable(int id) {
            sent.add(id);
        }

        @PooledAsync(afterCommit = true)
        void afterCommit(int id) {
            sent.add(id);
        }

        @TransactionalEventListener
        @PooledAsync(durable = "placed")
        void onPlaced(Placed event) {
            sent.add(event.id());
        }

        @PooledAsync(afterCommit = true)
        void afterCommit(Runnable work) {
            work.run();
        }

        @PooledAsync
        void now(Runnable work) {
            work.run();
        }

        Queue<Integer> sent() {
            return sent;
        }
    }

    @EnableTransactionManagement
    static class Surroundings {
        @TransactionalEventListener
        void committed(Committed event) {
            event.reaction().run();
        }

        @TransactionalEventListener(phase = TransactionPhase.AFTER_COMPLETION)
        void completed(Completed event) {
            event.reaction().run();
        }

        @Bean
        static PlatformTransactionManager broker() {
            return new Broker();
        }

        @Bean
        static PlatformTransactionManager unsynchronized(DataSource dataSource) {
            var manager = new DataSourceTransactionManager(dataSource);
            manager.setTransactionSynchronization(AbstractPlatformTransactionManager.SYNCHRONIZATION_NEVER);
            return manager;
        }
    }

    /** Like Kafka's manager, it has no synchronization. It does not even bind anything to the thread. */
    @SuppressWarnings("serial")
    static class Broker extends AbstractPlatformTransactionManager {
        Broker() {
            setTransactionSynchronization(SYNCHRONIZATION_NEVER);
        }

        @Override
        protected Object doGetTransaction() {
            return new Object();
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {}

        @Override
        protected void doCommit(DefaultTransactionStatus status) {}

        @Override
        protected void doRollback(DefaultTransactionStatus status) {}
    }

    final ConfigurableApplicationContext context;
    final Mail mail;
    final Pool pool;
    final JdbcTemplate jdbc;
    final PlatformTransactionManager manager;

    /** Outside the application's connection pool. */
    final JdbcTemplate observer;

    /** {@code kind} is {@code plain} or {@code jpa}. */
    Shop(String url, String kind, String... settings) {
        Class<?> managers = kind.equals("jpa") ? DurableTransactionsTest.Jpa.class : DurableTransactionsTest.Jdbc.class;
        context = App.durable(DurableTransactionsTest.Sources.class, managers, Mail.class, Surroundings.class)
                .with("url=" + url, "kind=" + kind)
                .with(settings)
                .start();
        mail = context.getBean(Mail.class);
        pool = context.getBean(Pools.class).get("default");
        jdbc = new JdbcTemplate(context.getBean(DataSource.class));
        manager = manager("manager");
        observer = new JdbcTemplate(new DriverManagerDataSource(url));
        observer.execute("create table orders (id int)");
    }

    PlatformTransactionManager manager(String bean) {
        return context.getBean(bean, PlatformTransactionManager.class);
    }

    void commit(Runnable work) {
        commit(manager, work);
    }

    static void commit(PlatformTransactionManager manager, Runnable work) {
        new TransactionTemplate(manager).executeWithoutResult(status -> work.run());
    }

    static void rollBack(PlatformTransactionManager manager, Runnable work) {
        new TransactionTemplate(manager).executeWithoutResult(status -> {
            work.run();
            status.setRollbackOnly();
        });
    }

    void order(int id) {
        jdbc.update("insert into orders values (?)", id);
    }

    /** Returns the committed orders, and forgets them. */
    List<Integer> takeOrders() {
        return observer.queryForList("delete from orders returning id", Integer.class);
    }

    /** Waits until every call has run, and returns and forgets their ids. */
    List<Integer> takeSent() throws InterruptedException {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1))
                .until(() -> observer.queryForObject("select count(*) from pool_calls", Integer.class) == 0);
        assertThat(pool.awaitIdle(Duration.ofMinutes(1))).isTrue();
        List<Integer> sent = new ArrayList<>(mail.sent());
        mail.sent().clear();
        return sent;
    }

    /** Runs that many threads, each with its number, and passes on the first failure. */
    static void together(int threads, IntConsumer work) throws Exception {
        ExecutorService requests = Executors.newFixedThreadPool(threads);
        try {
            List<Callable<Object>> all = IntStream.range(0, threads)
                    .mapToObj(id -> Executors.callable(() -> work.accept(id)))
                    .toList();
            for (Future<Object> request : requests.invokeAll(all)) {
                request.get();
            }
        } finally {
            requests.shutdownNow();
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
