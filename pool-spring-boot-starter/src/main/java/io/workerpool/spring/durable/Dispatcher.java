package io.workerpool.spring.durable;

import static java.util.Objects.requireNonNull;

import com.github.kagkarlsson.scheduler.task.Execution;
import io.workerpool.Pool;
import io.workerpool.Task;
import io.workerpool.TaskInterceptor;
import io.workerpool.spring.contract.DurableMethod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Moves rows from the table to the pools. In each round, one thread first writes the outcomes so far and then claims
 * more, so an instance never holds more rows than its pools were about to run. Workers never wait for the database.
 */
final class Dispatcher implements Engine.Client, TaskInterceptor {

    private static final Log LOG = LogFactory.getLog("io.workerpool");

    private static final Duration SOON = Duration.ofMillis(20);

    /** A retry that is further off than this many polls is left to them. */
    private static final int POLLS_WORTH_AN_ALARM = 10;

    /** A crash may be no fault of the call, so it alone makes a call fail only after this many attempts. */
    private static final int FEWEST_CRASHES = 10;

    private final Dialect dialect;
    private final CallTable table;
    private final Payloads payloads;
    private final DurableSettings settings;
    private final Settlements settlements;
    private final ScheduledThreadPoolExecutor housekeeper =
            new ScheduledThreadPoolExecutor(3, StoreThreadFactory.keepingAlive("pool-durable-heartbeat-"));
    private final Engine engine;

    private final Map<String, Line> lines = new ConcurrentHashMap<>();
    private final Map<Pool, Feed> feeds = new ConcurrentHashMap<>();

    private final AtomicBoolean pollIsDue = new AtomicBoolean();
    private final AtomicBoolean lookingSoon = new AtomicBoolean();

    /** Volatile: pairs with submit(); either that sees the stop, or the stop sees its claim. */
    private volatile boolean claiming;

    /** Volatile: pairs with mayWait() on other submitters, which only need to see that it is not theirs. */
    private volatile @Nullable Thread claimer;

    // Of the claiming thread.
    private boolean databaseIsAway;

    Dispatcher(Database database, CallTable table, Payloads payloads, DurableSettings settings) {
        this.dialect = database.dialect;
        this.table = table;
        this.payloads = payloads;
        this.settings = settings;
        this.settlements = new Settlements(table, this::written);
        housekeeper.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        housekeeper.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
        ExecutorService claimingThread =
                Executors.newSingleThreadExecutor(StoreThreadFactory.keepingAlive("pool-durable-"));
        this.engine = Engine.of(this, database, settings, claimingThread, housekeeper);
    }

    void serve(DurableMethod method) {
        Line line = new Line(method, dialect, engine);
        lines.put(method.storedName(), line);
        feeds.computeIfAbsent(method.pool(), pool -> {
                    pool.addInterceptor(this);
                    return new Feed(pool, payloads, this::settle);
                })
                .add(line);
        engine.triggerCheckForDueExecutions();
    }

    long retriesOf(String name) {
        Line line = lines.get(name);
        return line == null ? 0 : line.retried.sum();
    }

    /** Says that a call of that name has become due. */
    void announce(String name) {
        Line line = lines.get(name);
        if (line != null) {
            line.markDue();
            engine.triggerCheckForDueExecutions();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The polls end with the housekeeper.
    synchronized void startClaiming() {
        claiming = true;
        if (!engine.getSchedulerState().isStarted()) {
            engine.start();
            // db-scheduler's own interval starts again at each wake-up.
            long interval = settings.pollInterval().toNanos();
            housekeeper.scheduleWithFixedDelay(this::poll, interval, interval, TimeUnit.NANOSECONDS);
        }
        poll();
    }

    /** Hands back what has not started. The rest keeps its heartbeat until it ends. */
    void stopClaiming() {
        claiming = false;
        feeds.values().forEach(Feed::withdrawWaiting);
    }

    /** Called once the pools have closed. */
    void close() {
        stopClaiming();
        engine.stop();
        try {
            settlements.write();
        } catch (RuntimeException away) {
            LOG.warn("Could not record how the last durable calls ended, so they will run again", away);
        }
    }

    @Override
    public void runRound() {
        claimer = Thread.currentThread();
        feeds.values()
                .forEach(feed -> feed.withdrawIfStalled(settings.heartbeat().multipliedBy(2)));
        if (pollIsDue.getAndSet(false)) {
            lines.values().forEach(Line::poll);
        }
        try {
            settlements.write();
            if (claiming) {
                feeds.values().forEach(feed -> feed.claim(this::submit));
            }
            if (databaseIsAway) {
                LOG.info("Durable calls have their database again");
            }
            databaseIsAway = false;
        } catch (RuntimeException failure) {
            if (!databaseIsAway) {
                LOG.warn("Durable calls cannot use their database, and will go on when they can", failure);
            }
            databaseIsAway = true;
        }
        if (claiming && !databaseIsAway && feeds.values().stream().anyMatch(Feed::isHeldBack)) {
            lookSoon();
        }
    }

    private void submit(Claim claim) {
        if (!claiming) {
            claim.withdraw();
        }
        claim.submit();
    }

    @Override
    public List<Execution> revivable(List<Execution> silent) {
        Set<String> held = engine.heldIds();
        return silent.stream()
                .filter(row -> lines.containsKey(row.getTaskName()) && !held.contains(row.getId()))
                .toList();
    }

    @Override
    public void revive(Execution row) {
        int attempts = lineOf(row).method.retry().maxAttempts();
        boolean givenUp = row.consecutiveFailures + 1 >= Math.max(attempts, FEWEST_CRASHES);
        Instant next = givenUp ? CallTable.NEVER : row.executionTime;
        // Every instance finds the row, and only the first can write to it.
        if (!table.recordFailure(row, next, "Its instance stopped answering: " + row.pickedBy)) {
            return;
        }
        if (givenUp) {
            LOG.error("The durable call '" + row.getTaskName() + "' " + row.getId()
                    + " lost its instance in its last attempt, and is kept as failed");
        } else {
            lineOf(row).retried.increment();
            announce(row.getTaskName());
        }
    }

    @Override
    public Task intercept(Task task) {
        return task;
    }

    /** If in-memory work has just filled the pool, the row goes back. Waiting would hold up every other pool. */
    @Override
    public boolean mayWait() {
        return Thread.currentThread() != claimer;
    }

    private Line lineOf(Execution row) {
        return requireNonNull(lines.get(row.getTaskName()));
    }

    private void poll() {
        pollIsDue.set(true);
        engine.triggerCheckForDueExecutions();
    }

    private void settle(Settlement settlement) {
        settlements.add(settlement);
        engine.triggerCheckForDueExecutions();
    }

    /** A row that was handed back is left to the next poll, which gives other instances their chance. */
    @SuppressWarnings("FutureReturnValueIgnored") // A poll makes up for an alarm that fails.
    private void written(Settlement settlement) {
        engine.release(settlement.lease());
        if (settlement instanceof Settlement.Failed failed && failed.next().isBefore(CallTable.NEVER)) {
            Execution row = failed.lease().row();
            lineOf(row).retried.increment();
            Duration delay = Duration.between(Instant.now(), failed.next());
            if (delay.compareTo(settings.pollInterval().multipliedBy(POLLS_WORTH_AN_ALARM)) < 0) {
                String name = row.getTaskName();
                housekeeper.schedule(() -> announce(name), delay.toMillis() + 1, TimeUnit.MILLISECONDS);
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A poll makes up for an alarm that fails.
    private void lookSoon() {
        if (lookingSoon.compareAndSet(false, true)) {
            housekeeper.schedule(
                    () -> {
                        lookingSoon.set(false);
                        engine.triggerCheckForDueExecutions();
                    },
                    SOON.toMillis(),
                    TimeUnit.MILLISECONDS);
        }
    }
}
