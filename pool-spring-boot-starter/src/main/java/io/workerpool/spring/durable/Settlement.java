package io.workerpool.spring.durable;

import java.time.Instant;

/** How a claim ended, and so what becomes of its row. */
sealed interface Settlement {

    Lease lease();

    record Succeeded(Lease lease) implements Settlement {}

    record NotStarted(Lease lease) implements Settlement {}

    /** {@code next} is {@link CallTable#NEVER} for a call that is given up. */
    record Failed(Lease lease, Instant next, String error) implements Settlement {}
}
