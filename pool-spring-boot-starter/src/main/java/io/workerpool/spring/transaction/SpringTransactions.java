package io.workerpool.spring.transaction;

import io.workerpool.Pool;
import io.workerpool.spi.PoolHooks;
import io.workerpool.spring.config.PoolExtension;
import io.workerpool.spring.contract.Transactions;
import io.workerpool.spring.settings.PoolSettings;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.springframework.beans.factory.ListableBeanFactory;

/** Connects one application's pools and calls to the {@link TransactionStack}. */
final class SpringTransactions implements Transactions, PoolExtension {

    private final ReactiveCallers reactive;

    /** Weak, since prototype pools come and go. Each pool keeps its own alive. */
    private final Set<TransactionalWaits> all = Collections.newSetFromMap(new WeakHashMap<>());

    /** Of the pools that annotations name, which are singletons. */
    private final Map<Pool, Optional<TransactionalWaits>> named = new ConcurrentHashMap<>();

    SpringTransactions(ListableBeanFactory beans) {
        this.reactive = new ReactiveCallers(beans);
    }

    @Override
    public void applyTo(Pool pool, PoolSettings settings) {
        waitsOf(pool).ifPresent(TransactionalWaits::install);
    }

    @Override
    public boolean isOpen() {
        if (TransactionStack.isInsideUnknown()) {
            throw new IllegalStateException("The call was refused: it is made inside a transaction whose manager is no"
                    + " bean, so whether that commits cannot be followed. Make the transaction manager a bean");
        }
        if (!TransactionStack.open().isEmpty()) {
            return true;
        }
        if (TransactionStack.all().isEmpty()) {
            reactive.refuseCaller();
        }
        return false;
    }

    @Override
    public void whenEnded(Pool pool, Consumer<Outcome> call) {
        HeldSubmission.add(
                TransactionStack.open(),
                named.computeIfAbsent(pool, this::waitsOf).orElse(null),
                call);
    }

    private synchronized Optional<TransactionalWaits> waitsOf(Pool pool) {
        Optional<TransactionalWaits> waits = all.stream()
                .filter(known -> known.pool.equals(pool))
                .findAny()
                .or(() -> PoolHooks.of(pool)
                        .map(hooks -> new TransactionalWaits(pool, hooks, new StarvationDetector(pool, this::pools))));
        waits.ifPresent(all::add);
        return waits;
    }

    private synchronized List<Pool> pools() {
        return all.stream().map(waits -> waits.pool).toList();
    }
}
