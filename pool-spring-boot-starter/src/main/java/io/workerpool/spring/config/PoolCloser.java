package io.workerpool.spring.config;

import io.workerpool.Pool;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

/**
 * Drains the application's pools together when it closes.
 *
 * <p>Spring also stops lifecycle beans for {@code context.stop()}, a checkpoint or a paused test context, and starts
 * them again later. A closed pool cannot reopen, so those leave the pools running.
 */
final class PoolCloser implements SmartLifecycle {

    /**
     * After the web server, message listeners and schedulers, which hand work to pools. Before phase 0, where clients
     * that tasks use, such as Redis connection factories, stop.
     */
    private static final int PHASE = 1;

    private final ConfigurableApplicationContext context;
    private final Map<Pool, Duration> open = new LinkedHashMap<>();

    PoolCloser(ConfigurableApplicationContext context) {
        this.context = context;
    }

    synchronized void add(Pool pool, Duration grace) {
        open.put(pool, grace);
    }

    void closeAll() {
        Pool.closeTogether(takeOpen());
    }

    @Override
    public void start() {}

    @Override
    public void stop() {
        if (context.isClosed()) {
            closeAll();
        }
    }

    /** Stays true after a mere stop, or Spring would pass over this bean in the close that follows. */
    @Override
    public synchronized boolean isRunning() {
        return !open.isEmpty();
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    private synchronized Map<Pool, Duration> takeOpen() {
        Map<Pool, Duration> taken = new LinkedHashMap<>(open);
        open.clear();
        return taken;
    }
}
