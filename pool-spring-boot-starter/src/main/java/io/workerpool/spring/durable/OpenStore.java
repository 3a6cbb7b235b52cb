package io.workerpool.spring.durable;

import static java.util.Objects.requireNonNull;

import io.workerpool.spring.contract.Transactions;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.sql.DataSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/** The parts that need a database, wired together. As a bean it is made after migrations, and destroyed before its data source. */
final class OpenStore implements DisposableBean {

    final CallTable table;
    final Payloads payloads;
    final CallWriter writer;
    final Census census;
    final Dispatcher dispatcher;

    private final ExecutorService counting =
            Executors.newSingleThreadExecutor(StoreThreadFactory.daemons("pool-durable-count-"));

    OpenStore(DataSource dataSource, Transactions transactions, Json json, DurableSettings settings) {
        // A transaction manager looks through this proxy too, and binds its connection to the target.
        Database database = new Database(
                dataSource instanceof TransactionAwareDataSourceProxy proxy
                        ? requireNonNull(proxy.getTargetDataSource())
                        : dataSource);
        Schema.prepare(database, settings.createTable());
        Database impatient = database.withPatience(settings.patience());
        table = new CallTable(impatient);
        payloads = new Payloads(json, settings.maxPayloadBytes());
        census = new Census(impatient, counting);
        dispatcher = new Dispatcher(impatient, table, payloads, settings);
        writer = new CallWriter(database, table, transactions, dispatcher::announce);
    }

    @Override
    public void destroy() {
        counting.shutdown();
        dispatcher.close();
    }
}
