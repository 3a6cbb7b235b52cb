package io.workerpool.spring.durable;

import com.github.kagkarlsson.scheduler.task.Execution;
import java.time.Instant;

/** How a claim ended, and so what becomes of its row. */
sealed interface Settlement {

    Execution row();

    record Succeeded(Execution row) implements Settlement {}

    record NotStarted(Execution row) implements Settlement {}

    /** {@code next} is {@link CallTable#NEVER} for a call that is given up. */
    record Failed(Execution row, Instant next, String error) implements Settlement {}
}
