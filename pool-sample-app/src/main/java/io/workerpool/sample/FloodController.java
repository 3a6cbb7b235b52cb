package io.workerpool.sample;

import io.workerpool.Pool;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Starts and stops floods, at most one for each pool. */
@RestController
class FloodController {

    private static final int MOST_SECONDS = 300;

    private final PoolFinder pools;
    private final Map<Pool, Flood> floods = new HashMap<>();
    private boolean closing;

    FloodController(PoolFinder pools) {
        this.pools = pools;
    }

    @PutMapping("/floods/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    synchronized void start(@PathVariable String name, @RequestParam(defaultValue = "30") int seconds) {
        Pool pool = pools.find(name);
        if (seconds < 1 || seconds > MOST_SECONDS) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "seconds must be from 1 to " + MOST_SECONDS + ", but was " + seconds);
        }
        if (closing) {
            throw new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "The application is closing");
        }
        stop(name);
        var flood = new Flood(pool);
        floods.put(pool, flood);
        flood.start(Duration.ofSeconds(seconds));
    }

    @DeleteMapping("/floods/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    synchronized void stop(@PathVariable String name) {
        Flood flood = floods.remove(pools.find(name));
        if (flood != null) {
            flood.abandon();
        }
    }

    /** Closing the application waits for the pools' tasks, and these are not worth waiting for. */
    @EventListener(ContextClosedEvent.class)
    synchronized void stopAll() {
        closing = true;
        floods.values().forEach(Flood::abandon);
    }
}
