package io.workerpool.sample;

import io.workerpool.Pool;
import io.workerpool.spring.Pools;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/** Finds the pool that a request names, or answers 404. */
@Component
class PoolFinder {

    private final Pools pools;

    PoolFinder(Pools pools) {
        this.pools = pools;
    }

    Pool find(String name) {
        return pools.all().stream()
                .filter(pool -> pool.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "No pool has that name"));
    }
}
