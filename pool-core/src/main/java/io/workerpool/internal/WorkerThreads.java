package io.workerpool.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.workerpool.Threads;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Makes and starts a pool's threads, and remembers why if it cannot. */
final class WorkerThreads {

    /** How long a thread that its factory has started itself gets to reach the worker. */
    private static final long STARTED_THREAD_NANOS = SECONDS.toNanos(1);

    private final String poolName;
    private final String failureMessage;
    private final ThreadFactory factory;
    private final AtomicLong made = new AtomicLong();

    // Of the thread that builds the pool, so that nothing depends on which submitter comes first.
    private final @Nullable ThreadGroup group;
    private final @Nullable ClassLoader classLoader;

    // Volatile: pairs with the reads by other submitters. A race costs at most a second log line.
    private volatile @Nullable Throwable lastFailure;
    private volatile boolean failing;

    WorkerThreads(Settings settings) {
        this(
                settings.name(),
                settings.threads(),
                settings.threadFactory(),
                Thread.currentThread().getThreadGroup(),
                Thread.currentThread().getContextClassLoader());
    }

    private WorkerThreads(
            String poolName,
            Threads kind,
            @Nullable ThreadFactory factory,
            @Nullable ThreadGroup group,
            @Nullable ClassLoader classLoader) {
        this.poolName = poolName;
        this.failureMessage = "Pool '" + poolName + "' cannot start a thread; it will try again while tasks wait";
        this.group = group;
        this.classLoader = classLoader;
        this.factory = factory == null ? ownFactory(kind) : factory;
    }

    /** Returns platform threads of another name, with the same group and class loader. */
    WorkerThreads alike(String name) {
        return new WorkerThreads(name, Threads.PLATFORM, null, group, classLoader);
    }

    /** If this throws, the worker never runs. */
    void start(Runnable worker) {
        AtomicInteger claims = new AtomicInteger();
        Thread thread = factory.newThread(() -> {
            if (claims.getAndIncrement() == 0) {
                worker.run();
            }
        });
        if (thread != null && thread.getState() == Thread.State.NEW) {
            thread.start();
        } else {
            Deadline deadline = Deadline.after(STARTED_THREAD_NANOS);
            while (thread != null && thread.isAlive() && claims.get() == 0 && !deadline.hasPassed()) {
                Job.pause();
            }
            if (claims.getAndIncrement() == 0) {
                throw new IllegalStateException("The thread factory returned "
                        + (thread == null ? "null" : "a thread that has already been started"));
            }
        }
        failing = false;
    }

    /** A run of such failures is logged once. */
    void failed(Throwable failure) {
        lastFailure = failure;
        if (!failing) {
            failing = true;
            Log.error(failureMessage, failure);
        }
    }

    @Nullable
    Throwable lastFailure() {
        return lastFailure;
    }

    private ThreadFactory ownFactory(Threads kind) {
        ThreadFactory bare = kind == Threads.VIRTUAL ? Jvm.virtualThreads() : this::newPlatformThread;
        return body -> {
            Thread thread = bare.newThread(body);
            thread.setName(poolName + "-" + made.incrementAndGet());
            thread.setContextClassLoader(classLoader);
            return thread;
        };
    }

    @SuppressWarnings("ThreadPriorityCheck") // It only undoes what the thread inherits.
    private Thread newPlatformThread(Runnable body) {
        Thread thread = new Thread(group, body, poolName, 0, false);
        thread.setDaemon(true);
        thread.setPriority(Thread.NORM_PRIORITY);
        return thread;
    }
}
