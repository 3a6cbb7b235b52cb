package io.workerpool.spring.durable;

import com.github.kagkarlsson.scheduler.task.Execution;
import java.util.UUID;

/**
 * A row that is ours, from its claim until its settlement is written.
 *
 * @param heartbeat its key in db-scheduler's list of the rows that get heartbeats
 */
record Lease(Execution row, UUID heartbeat) {}
