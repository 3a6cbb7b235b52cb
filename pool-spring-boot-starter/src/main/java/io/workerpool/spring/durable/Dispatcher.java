package io.workerpool.spring.durable;

import static java.util.Objects.requireNonNull;

import com.github.kagkarlsson.scheduler.task.Execution;
import io.workerpool.Pool;
import io.workerpool.Task;
import io.workerpool.TaskInterceptor;
import io.workerpool.spring.config.DurableMethod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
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
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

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

    private final Database database;
    private final CallTable table;
    private final Payloads payloads;
    private final DurableSettings settings;
    private final Settlements settlements;
    private final ScheduledThreadPoolExecutor housekeeper =
            new ScheduledThreadPoolExecutor(3, new CustomizableThreadFactory("pool-durable-heartbeat-"));
    private final Engine engine;

    private final Map<String, Line> lines = new ConcurrentHashMap<>();
    private final Map<Pool, Feed> feeds = new ConcurrentHashMap<>();
    private final Map<Execution, Claim> unexecuted = Collections.synchronizedMap(new IdentityHashMap<>());
    private final AtomicBoolean lookingSoon = new AtomicBoolean();

    /** Volatile: pairs with submit(); either that sees the stop, or the stop sees its claim. */
    private volatile boolean claiming;

    /** Volatile: pairs with mayWait() on other submitters, which only need to see that it is not theirs. */
    private volatile @Nullable Thread claimer;

    // Of the claiming thread.
    private final Queue<Claim> unsubmitted = new ArrayDeque<>();
    private long lastPoll = System.nanoTime();
    private boolean databaseIsAway;

    Dispatcher(Database database, CallTable table, Payloads payloads, DurableSettings settings) {
        this.database = database;
        this.table = table;
        this.payloads = payloads;
        this.settings = settings;
        this.settlements = new Settlements(table, this::expectAgain);
        housekeeper.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        housekeeper.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
        ExecutorService claimingThread =
                Executors.newSingleThreadExecutor(new CustomizableThreadFactory("pool-durable-"));
        this.engine = Engine.of(this, database, settings, claimingThread, housekeeper);
    }

    void serve(DurableMethod method) {
        Line line = new Line(method, database, engine.rows);
        lines.put(method.storedName(), line);
        feeds.computeIfAbsent(method.pool(), pool -> {
                    pool.addInterceptor(this);
                    return new Feed(pool, payloads, this::settle);
                })
                .add(line);
        engine.triggerCheckForDueExecutions();
    }

    /** Says that a call of that name has become due. */
    void announce(String name) {
        Line line = lines.get(name);
        if (line != null) {
            line.markDue();
            engine.triggerCheckForDueExecutions();
        }
    }

    synchronized void startClaiming() {
        claiming = true;
        if (!engine.getSchedulerState().isStarted()) {
            engine.start();
        }
        engine.triggerCheckForDueExecutions();
    }

    /** Hands back what has not started. The rest keeps its heartbeat until it ends. */
    void stopClaiming() {
        claiming = false;
        feeds.values().forEach(feed -> feed.withdrawWaiting(0));
    }

    /** Called once the pools have closed. */
    void close() {
        stopClaiming();
        engine.stop();
        try {
            settlements.write();
        } catch (DataAccessException away) {
            LOG.warn("Could not record how the last durable calls ended, so they will run again", away);
        }
    }

    @Override
    public List<Execution> claim() {
        claimer = Thread.currentThread();
        // A claim that waits has no heartbeat. Two intervals, and one more to its first beat, are well short of dead.
        feeds.values()
                .forEach(feed -> feed.withdrawWaiting(2 * settings.heartbeat().toNanos()));
        if (System.nanoTime() - lastPoll >= settings.pollInterval().toNanos()) {
            lastPoll = System.nanoTime();
            lines.values().forEach(Line::poll);
        }
        try {
            settlements.write();
            if (claiming) {
                feeds.values().forEach(feed -> feed.claim(unsubmitted::add));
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
        return unsubmitted.stream().map(claim -> claim.row).toList();
    }

    @Override
    public void submit(Runnable execution) {
        Claim claim = unsubmitted.remove();
        unexecuted.put(claim.row, claim);
        if (!claiming) {
            claim.withdraw();
        }
        claim.submit(execution);
    }

    @Override
    public void invoke(Execution row) {
        requireNonNull(unexecuted.remove(row)).invoke();
    }

    @Override
    public boolean knows(String name) {
        return lines.containsKey(name);
    }

    @Override
    public void revive(Execution row) {
        int attempts =
                requireNonNull(lines.get(row.getTaskName())).method.retry().maxAttempts();
        boolean givenUp = row.consecutiveFailures + 1 >= Math.max(attempts, FEWEST_CRASHES);
        table.recordFailure(
                row, givenUp ? CallTable.NEVER : row.executionTime, "Its instance stopped answering: " + row.pickedBy);
        announce(row.getTaskName());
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

    private void settle(Settlement settlement) {
        settlements.add(settlement);
        engine.triggerCheckForDueExecutions();
    }

    /** A row that was handed back is left to the next poll, which gives other instances their chance. */
    @SuppressWarnings("FutureReturnValueIgnored") // A poll makes up for an alarm that fails.
    private void expectAgain(Settlement settlement) {
        if (settlement instanceof Settlement.Failed failed) {
            Duration delay = Duration.between(Instant.now(), failed.next());
            if (delay.compareTo(settings.pollInterval().multipliedBy(POLLS_WORTH_AN_ALARM)) < 0) {
                String name = failed.row().getTaskName();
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
