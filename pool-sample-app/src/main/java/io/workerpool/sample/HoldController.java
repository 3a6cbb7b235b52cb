package io.workerpool.sample;

import io.workerpool.Pool;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Keeps a pool full until told otherwise, since real tasks end too soon to be seen on a gauge. */
@RestController
class HoldController {

    private final PoolFinder pools;
    private final Map<Pool, CountDownLatch> holds = new HashMap<>();

    HoldController(PoolFinder pools) {
        this.pools = pools;
    }

    @PutMapping("/holds/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    synchronized void fill(@PathVariable String name) {
        Pool pool = pools.find(name);
        CountDownLatch released = holds.computeIfAbsent(pool, unused -> new CountDownLatch(1));
        while (pool.tryAddTask(released::await)) {
            // Each task keeps its room, so the pool soon has none.
        }
    }

    @DeleteMapping("/holds/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    synchronized void release(@PathVariable String name) {
        CountDownLatch released = holds.remove(pools.find(name));
        if (released != null) {
            released.countDown();
        }
    }

    /** Closing the application waits for the pools' tasks, and these would not end. */
    @EventListener(ContextClosedEvent.class)
    synchronized void releaseAll() {
        holds.values().forEach(CountDownLatch::countDown);
        holds.clear();
    }
}
