package io.workerpool;

import java.time.Duration;

/**
 * What one worker is doing. A pool looks at its workers five times a second instead of reading a clock for each task.
 *
 * @param thread the worker, which may since have moved on
 * @param name the {@link NamedTask}'s name, or else the task's class. It is empty for a task of which the pool keeps no
 *     note: one with no future, key, deadline, retry or interceptor
 * @param runningFor the time since the pool first saw this attempt, which is up to 200 ms less than it has run
 * @param stuck whether that is longer than {@link PoolBuilder#stuckAfter}
 */
public record RunningTask(Thread thread, String name, Duration runningFor, boolean stuck) {}
