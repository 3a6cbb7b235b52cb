package io.workerpool.spring.durable;

import io.workerpool.Pool;
import io.workerpool.spring.contract.DurableMethod;
import io.workerpool.spring.contract.DurableStore;
import io.workerpool.spring.contract.StoredCalls;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.util.function.SingletonSupplier;

/** What the rest of the starter sees of durable calls. It touches no database until there is a durable method. */
final class Store implements DurableStore, StoredCalls, SmartLifecycle {

    private final SingletonSupplier<OpenStore> opened;
    private final List<DurableMethod> methods = new CopyOnWriteArrayList<>();
    private final List<Consumer<DurableMethod>> listeners = new ArrayList<>();
    private boolean running;

    Store(Supplier<OpenStore> opener) {
        this.opened = SingletonSupplier.of(opener);
    }

    @Override
    public void open() {
        opened.obtain();
    }

    @Override
    public void store(DurableMethod method, @Nullable Object[] arguments) {
        OpenStore store = opened.obtain();
        store.writer.write(method.storedName(), store.payloads.write(method, arguments));
    }

    @Override
    public void serve(DurableMethod method) {
        Dispatcher dispatcher = opened.obtain().dispatcher;
        synchronized (this) {
            methods.add(method);
            listeners.forEach(listener -> listener.accept(method));
            dispatcher.serve(method);
            if (running) {
                dispatcher.startClaiming();
            }
        }
    }

    @Override
    public synchronized void forEachMethod(Consumer<DurableMethod> listener) {
        listeners.add(listener);
        methods.forEach(listener);
    }

    @Override
    public List<DurableMethod> methodsOf(Pool pool) {
        return methods.stream().filter(method -> method.pool().equals(pool)).toList();
    }

    @Override
    public Optional<Figures> figuresOf(DurableMethod method) {
        return opened.obtain().census.figuresOf(method.storedName());
    }

    @Override
    public long retriesOf(DurableMethod method) {
        return opened.obtain().dispatcher.retriesOf(method.storedName());
    }

    @Override
    public List<FailedCall> failedCalls(Pool pool, String after, int most) {
        return namesOf(pool)
                .flatMap(name -> opened.obtain().census.failedCalls(name, after, most).stream())
                .sorted(Comparator.comparing(FailedCall::id))
                .limit(most)
                .toList();
    }

    @Override
    public boolean retry(Pool pool, String id) {
        Optional<String> retried = namesOf(pool)
                .filter(name -> opened.obtain().table.retryFailed(name, id))
                .findFirst();
        retried.ifPresent(name -> opened.obtain().dispatcher.announce(name));
        return retried.isPresent();
    }

    @Override
    public boolean delete(Pool pool, String id) {
        return namesOf(pool).anyMatch(name -> opened.obtain().table.deleteFailed(name, id));
    }

    /** At the default phase it is the last to start, and the first to stop. */
    @Override
    public synchronized void start() {
        running = true;
        if (!methods.isEmpty()) {
            opened.obtain().dispatcher.startClaiming();
        }
    }

    @Override
    public synchronized void stop() {
        running = false;
        if (!methods.isEmpty()) {
            opened.obtain().dispatcher.stopClaiming();
        }
    }

    @Override
    public synchronized boolean isRunning() {
        return running;
    }

    private Stream<String> namesOf(Pool pool) {
        return methodsOf(pool).stream().map(DurableMethod::storedName);
    }
}
