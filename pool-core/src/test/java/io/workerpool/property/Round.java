package io.workerpool.property;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.workerpool.Pool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Runs scripts against an idle pool, one thread each, and audits the books when all is quiet again. */
final class Round {

    /** Only a hang takes this long. Nothing that passes depends on it. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final int RECENT_FUTURES = 4;
    private static final int THREADS_DESCRIBED = 24;

    private final Ledger ledger;
    private final List<Thread> clients = new ArrayList<>();
    private final CountDownLatch allStarted = new CountDownLatch(1);
    private final int steps;
    private final Semaphore stepsTaken = new Semaphore(0);
    private final AtomicReferenceArray<Ticket> recent = new AtomicReferenceArray<>(RECENT_FUTURES);
    private final AtomicInteger shared = new AtomicInteger();

    private List<Runnable> handedBack = List.of();

    Round(Rig rig, List<List<Step>> scripts) {
        ledger = new Ledger(rig);
        steps = scripts.stream().mapToInt(List::size).sum();
        scripts.forEach(script -> clients.add(newThread("client-" + clients.size(), () -> follow(script))));
    }

    Blockade fillPool() throws InterruptedException {
        Blockade blockade = ledger.open(new Blockade(ledger));
        blockade.raise();
        return blockade;
    }

    void start() {
        clients.forEach(Thread::start);
        allStarted.countDown();
    }

    void stopAfter(int percentOfSteps, Stop stop) throws InterruptedException {
        failUnless(stepsTaken.tryAcquire(steps * percentOfSteps / 100, PATIENCE.toNanos(), NANOSECONDS), "A client");
        ledger.announce(stop);
        Thread stopper = newThread("client-stopping", () -> handedBack = stop.apply(ledger.pool));
        stopper.start();
        join(stopper);
    }

    void finish() throws InterruptedException {
        for (Thread client : clients) {
            join(client);
        }
        Pool pool = ledger.pool;
        if (ledger.isStopping()) {
            failUnless(pool.awaitTermination(PATIENCE.toNanos(), NANOSECONDS), "Termination");
            assertThat(pool.runningWorkers()).as("workers of a terminated pool").isZero();
        } else {
            failUnless(pool.awaitIdle(PATIENCE), "A task");
        }
        ledger.steering.restore();
        ledger.audit(handedBack);
    }

    void share(Ticket ticket) {
        recent.set(shared.getAndIncrement() % RECENT_FUTURES, ticket);
    }

    /** Returns null if there are too few yet. */
    Ticket recent(int choice) {
        return recent.get(choice % RECENT_FUTURES);
    }

    void interrupt(int choice) {
        clients.get(choice % clients.size()).interrupt();
    }

    private void follow(List<Step> script) {
        try {
            allStarted.await();
        } catch (InterruptedException byAFasterClient) {
            Thread.currentThread().interrupt();
        }
        Client client = new Client(this, ledger);
        for (Step step : script) {
            step.action().perform(client, step);
            Thread.interrupted();
            stepsTaken.release();
        }
    }

    private Thread newThread(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((failed, failure) -> ledger.breach(failure));
        return thread;
    }

    private void join(Thread thread) throws InterruptedException {
        thread.join(PATIENCE.toMillis());
        failUnless(!thread.isAlive(), thread.getName());
    }

    private void failUnless(boolean inTime, String what) {
        if (!inTime) {
            ledger.throwIfBreached();
            throw new AssertionError(what + " hangs: " + ledger.pool.stats() + describeThreads());
        }
    }

    private String describeThreads() {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(entry -> entry.getKey().getName().matches("(client|" + ledger.pool.name() + ")-.*"))
                .limit(THREADS_DESCRIBED)
                .map(entry -> Arrays.stream(entry.getValue())
                        .map(frame -> "\n    at " + frame)
                        .collect(joining("", "\n  " + entry.getKey().getName(), "")))
                .collect(joining());
    }
}
