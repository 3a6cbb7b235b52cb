/** Races the pool against other executors. Start at {@link io.workerpool.benchmark.Race}. */
@NullMarked
package io.workerpool.benchmark;

import org.jspecify.annotations.NullMarked;
