package io.workerpool.spring.durable;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes the store's threads. They inherit no thread locals, which would travel on as the context of every call. */
final class StoreThreadFactory implements ThreadFactory {

    private final String prefix;
    private final boolean daemon;
    private final AtomicInteger count = new AtomicInteger();

    private StoreThreadFactory(String prefix, boolean daemon) {
        this.prefix = prefix;
        this.daemon = daemon;
    }

    /** An application that only runs stored calls has nothing else to keep it alive. */
    static ThreadFactory keepingAlive(String prefix) {
        return new StoreThreadFactory(prefix, false);
    }

    static ThreadFactory daemons(String prefix) {
        return new StoreThreadFactory(prefix, true);
    }

    @Override
    public Thread newThread(Runnable work) {
        Thread thread = new Thread(null, work, prefix + count.incrementAndGet(), 0, false);
        thread.setDaemon(daemon);
        return thread;
    }
}
