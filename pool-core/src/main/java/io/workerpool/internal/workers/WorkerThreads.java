package io.workerpool.internal.workers;

import io.workerpool.Threads;
import io.workerpool.internal.support.Log;
import io.workerpool.internal.support.VirtualThreads;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Makes and starts a pool's threads, and remembers why if it cannot. */
public final class WorkerThreads {

    private final String poolName;
    private final ThreadFactory factory;
    private final AtomicLong made = new AtomicLong();

    // Of the thread that builds the pool, so that nothing depends on which submitter comes first.
    private final @Nullable ThreadGroup group = Thread.currentThread().getThreadGroup();
    private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();

    // Volatile: pairs with the reads by other submitters. A race costs at most a second log line.
    private volatile @Nullable Throwable lastFailure;
    private volatile boolean failing;

    public WorkerThreads(String poolName, Threads kind, @Nullable ThreadFactory factory) {
        this.poolName = poolName;
        this.factory = factory == null ? ownFactory(kind) : factory;
    }

    /** Returns false if the thread did not start. A run of such failures is logged once. */
    boolean start(Runnable body) {
        try {
            Thread thread = factory.newThread(body);
            if (thread == null) {
                throw new IllegalStateException("The thread factory returned null");
            }
            if (thread.getState() != Thread.State.NEW) {
                // The body is running already, so this must not count as a failure.
                return true;
            }
            thread.start();
            failing = false;
            return true;
        } catch (Throwable failure) {
            lastFailure = failure;
            if (!failing) {
                failing = true;
                Log.error("Pool '" + poolName + "' cannot start a thread; it will try again while tasks wait", failure);
            }
            return false;
        }
    }

    public @Nullable Throwable lastFailure() {
        return lastFailure;
    }

    private ThreadFactory ownFactory(Threads kind) {
        ThreadFactory bare = kind == Threads.VIRTUAL ? VirtualThreads.factory() : this::newPlatformThread;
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
