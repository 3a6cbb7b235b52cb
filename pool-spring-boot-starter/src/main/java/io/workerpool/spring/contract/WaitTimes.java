package io.workerpool.spring.contract;

import io.workerpool.Pool;
import java.util.Optional;

/** How long tasks have waited for their first start. The meters know, and the endpoint shows it. */
public interface WaitTimes {

    /** Since the pool was made, whatever the registry's step. */
    record Total(long tasks, double seconds) {}

    /** Returns nothing for a pool whose waits are not timed. */
    Optional<Total> of(Pool pool);
}
