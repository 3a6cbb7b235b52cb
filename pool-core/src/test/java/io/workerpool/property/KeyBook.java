package io.workerpool.property;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Checks the overlap and the order of tasks with equal keys. Only one thread's tasks have a known order. */
final class KeyBook {

    private record Source(Thread client, Key key) {}

    private final Ledger ledger;
    private final Map<Key, AtomicInteger> running = new ConcurrentHashMap<>();
    private final AtomicInteger turns = new AtomicInteger();
    private final Map<Source, AtomicInteger> latestStarted = new ConcurrentHashMap<>();

    KeyBook(Ledger ledger) {
        this.ledger = ledger;
    }

    /** Called on the thread that hands the tasks in, in that order. Returns what runs each attempt of the next one. */
    Turn nextTurn(Key key) {
        if (key == null) {
            return Runnable::run;
        }
        int number = turns.incrementAndGet();
        AtomicInteger holders = running.computeIfAbsent(key, unused -> new AtomicInteger());
        AtomicInteger latest =
                latestStarted.computeIfAbsent(new Source(Thread.currentThread(), key), source -> new AtomicInteger());
        return attempt -> {
            ledger.require(holders.incrementAndGet() <= key.limit, "At most a key's limit run at once");
            // Of two that may run side by side, either can reach its first line first.
            ledger.require(
                    key.limit > 1 || latest.getAndSet(number) <= number,
                    "A key's tasks run in order, and keep the key through their retries");
            try {
                attempt.run();
            } finally {
                holders.decrementAndGet();
            }
        };
    }

    interface Turn {
        void run(Runnable attempt);
    }
}
